// A probe runs a loop's body once on placeholders, which shows how each carried value changes and what the loop
// overwrites. It runs again if it read something that turned out to change. It leaves no events behind.
#include <algorithm>

#include "checker/summary/loop_runs.h"

namespace clverify::checker::summary {

using ir::Op;
using semantics::ObjectId;
using smt::Term;

Executor::Probe Executor::probe(uint32_t loop, Path entry) {
  const std::vector<ir::ValueId> phis = phis_of(flow_.loops[loop].header);
  std::vector<Symbolic> firsts;
  for (const ir::ValueId phi : phis) firsts.push_back(registers_[phi]);
  Probe probe;
  ++probes_;
  for (bool is_stable = false; !is_stable;) {
    is_stable = run_probe(loop, entry, probe);
    for (size_t i = 0; i < phis.size(); ++i) registers_[phis[i]] = firsts[i];
  }
  --probes_;
  return probe;
}

// Returns whether what it assumed of the loop's effects was enough.
bool Executor::run_probe(uint32_t loop, Path entry, Probe& probe) {
  const ir::BlockId header = flow_.loops[loop].header;
  const Checkpoint start(*this);
  const Term counter = unknowns_.variable({"iteration", 64});
  std::vector<Carried> carried;
  for (const ir::ValueId phi : phis_of(header)) {
    const ir::Instruction& instruction = kernel_[phi];
    const bool steers = !ir::is_float(instruction.type) && (!steering_ || steering_->is_needed(phi));
    const std::string name = instruction.variable != nullptr ? instruction.variable->name : "a carried value";
    Symbolic& value = registers_[phi];
    carried.push_back({phi, false, steers, unknowns_.variable({name, terms_.width(value.bits)}), value.bits});
    value.bits = carried.back().placeholder;
    if (const auto pointees = probe.effects.pointees.find(phi); pointees != probe.effects.pointees.end()) {
      carried.push_back({phi, true, true, unknowns_.variable({name, 32}), value.object});
      value.object = choose_object(carried.back().placeholder, pointees->second);
    }
  }
  unknowns_.counters.push_back(counter);
  overwrite(probe.effects, entry.guard);
  const Iteration iteration(run_region(loop, header, entry), header);

  bool is_stable = true;
  probe.recurrences.reset();
  if (iteration.latch) {
    const Path latch = iteration.latch->path;
    for (Carried& value : carried) {
      const Symbolic own = registers_[value.phi];
      const Symbolic next = incoming(value.phi, iteration.latch->from);
      value.next = value.is_object ? next.object : next.bits;
      if (value.is_object || own.object == next.object) continue;
      std::vector<ObjectId>& pointees = probe.effects.pointees[value.phi];
      for (const Target& target :
           targets_of(terms_.select(terms_.variable({"", 1}), own.object, next.object), kernel_[value.phi])) {
        if (std::find(pointees.begin(), pointees.end(), target.object) != pointees.end()) continue;
        pointees.push_back(target.object);
        is_stable = false;
      }
    }
    if (options_.detail == Detail::Thorough && probes_ == 1) {
      std::vector<Term> nexts;
      for (const Carried& value : carried) nexts.push_back(value.next);
      probe.known_at_latch = summary_.conditions(terms_, {nullptr, latch.guard, loop_, position_}, nexts);
    }
    is_stable = observe_writes(start, entry, latch, probe.effects) && is_stable;
    probe.recurrences.emplace(terms_, unknowns_, counter, std::move(carried),
                              summary_.guards.conjuncts(latch.guard, entry.guard));
  }
  unknowns_.counters.pop_back();
  start.restore(*this);
  return is_stable;
}

// Whether all work-items of a group see the same bytes in the object.
bool Executor::is_settled(ObjectId object, GuardId guard) {
  const Address anywhere = address_at(terms_, terms_.variable({"an offset", 64}));
  const auto restore = std::tuple(summary_.used_contents, summary_.met_lazy_contents, summary_.ignored_contents);
  const Term byte = log_.read({object, anywhere, ir::Scalar::I8, guard});
  std::tie(summary_.used_contents, summary_.met_lazy_contents, summary_.ignored_contents) = restore;
  return unknowns_.is_shared_by_group(byte);
}

bool Executor::observe_writes(const Checkpoint& start, Path entry, Path latch, LoopEffects& effects) {
  for (size_t region = 0; region < kUnshared; ++region)
    effects.has_barrier[region] = latch.epochs[region] != entry.epochs[region];
  const auto has_barrier = [&](ObjectId object) {
    return log_.region_of(object) != kUnshared && effects.has_barrier[log_.region_of(object)];
  };
  std::map<ObjectId, LoopEffects::Overwritten> found = effects.objects;
  std::set<ObjectId> written_before;
  const std::span<const Change> changes = log_.changes();
  for (size_t i = 0; i < changes.size(); ++i) {
    const ObjectId object = changes[i].object;
    // A barrier in the loop also shows what others wrote before the loop.
    if (object == semantics::kNoObject || (i < start.changes && !has_barrier(object))) continue;
    if (i < start.changes) {
      written_before.insert(object);
      continue;
    }
    found[object].is_addition &= changes[i].is_addition;
    if (log_.region_of(object) == kUnshared) effects.wants_unrolling = true;
  }
  for (auto& [object, overwritten] : found) {
    if (overwritten.is_settled && !(has_barrier(object) && is_settled(object, latch.guard)))
      overwritten.is_settled = false;
  }
  for (size_t i = start.actions; i < summary_.actions.size(); ++i) {
    const Op op = summary_.actions[i].instruction->op;
    if (op == Op::AsyncCopy || op == Op::WaitEvent) effects.wants_unrolling = true;
  }
  start.restore(*this);
  for (const ObjectId object : written_before) {
    if (!is_settled(object, entry.guard)) found[object] = {false, false};
  }
  bool is_stable = true;
  for (const auto& [object, overwritten] : found) {
    const auto old = effects.objects.find(object);
    const bool was_read =
        std::find(reads_.begin() + static_cast<ptrdiff_t>(start.reads), reads_.end(), object) != reads_.end();
    if (was_read && (old == effects.objects.end() || old->second != overwritten)) is_stable = false;
  }
  effects.objects = std::move(found);
  return is_stable;
}

void Executor::overwrite(const LoopEffects& effects, GuardId guard) {
  for (const auto& [object, how] : effects.objects) {
    log_.add({.guard = guard,
              .object = object,
              .scope = unknowns_.scope(how.is_settled ? Sharing::Group : Sharing::Nobody),
              .is_addition = how.is_addition,
              .is_settled = how.is_settled});
  }
}

}  // namespace clverify::checker::summary
