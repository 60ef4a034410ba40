// A probe runs a loop's body once on placeholders, which shows how each carried value changes and what the loop
// overwrites. It runs again if it read something that turned out to change.
//
// A probe within another one also serves as its loop's summary, and starts from the effects that were found before. So
// it runs its body once, as a rule, and a nest of loops costs no more than the square of its depth.
#include <algorithm>

#include "checker/summary/loop_runs.h"

namespace clverify::checker::summary {

using ir::Op;
using semantics::ObjectId;
using smt::Term;

Executor::Probe Executor::probe(uint32_t loop, Path entry) {
  Probe probe{loop, entry, Checkpoint(*this)};
  for (const ir::ValueId phi : phis_of(flow_.loops[loop].header)) probe.firsts.emplace_back(phi, registers_[phi]);
  const bool is_nested = probes_ > 0;
  if (is_nested) probe.effects = nested_effects_[loop];
  ++probes_;
  while (!run_probe(probe)) undo(probe);
  --probes_;
  if (is_nested) nested_effects_[loop] = probe.effects;
  return probe;
}

void Executor::undo(const Probe& probe) {
  probe.start.restore(*this);
  for (const auto& [phi, first] : probe.firsts) registers_[phi] = first;
}

// Returns whether any was new.
bool Executor::add_pointees(ir::ValueId phi, Term object, LoopEffects& effects) {
  std::vector<ObjectId>& pointees = effects.pointees[phi];
  const size_t before = pointees.size();
  for (const Target& target : targets_of(object, kernel_[phi])) {
    if (std::find(pointees.begin(), pointees.end(), target.object) == pointees.end()) pointees.push_back(target.object);
  }
  return pointees.size() > before;
}

// Puts a placeholder in each of the header's phis.
std::vector<Carried> Executor::place_holders(Probe& probe) {
  std::vector<Carried> carried;
  for (const auto& [phi, first] : probe.firsts) {
    const ir::Instruction& instruction = kernel_[phi];
    const bool steers = !ir::is_float(instruction.type) && (!steering_ || steering_->is_needed(phi));
    const std::string name = instruction.variable != nullptr ? instruction.variable->name : "a carried value";
    carried.push_back({phi, false, steers, unknowns_.variable({name, terms_.width(first.bits)}), first.bits});
    registers_[phi].bits = carried.back().placeholder;
    if (!probe.effects.pointees.contains(phi)) continue;
    add_pointees(phi, first.object, probe.effects);
    carried.push_back({phi, true, true, unknowns_.variable({name, 32}), first.object});
    registers_[phi].object = choose_object(carried.back().placeholder, probe.effects.pointees.at(phi));
  }
  return carried;
}

// Returns whether what it assumed of the loop's effects was enough.
bool Executor::run_probe(Probe& probe) {
  const GuardId entry = probe.entry.guard;
  const Term counter = unknowns_.variable({"iteration", 64});
  std::vector<Carried> carried = place_holders(probe);
  probe.start.reads = reads_.size();
  push_loop(probe.loop, counter, entry, entry);
  overwrite(probe.effects, entry);
  Iteration iteration = run_iteration(probe.loop, probe.entry);

  bool is_stable = true;
  std::vector<Term> nexts;
  for (Carried& value : carried) {
    const Symbolic own = registers_[value.phi];
    const Symbolic next = iteration.latch ? incoming(value.phi, iteration.latch->from) : own;
    value.next = nexts.emplace_back(value.is_object ? next.object : next.bits);
    if (value.is_object || own.object == next.object) continue;
    for (const Term object : {own.object, next.object}) is_stable &= !add_pointees(value.phi, object, probe.effects);
  }
  std::vector<Term> continues{terms_.truth(false)};
  if (iteration.latch) {
    const GuardId latch = iteration.latch->path.guard;
    if (options_.detail == Detail::Thorough && probes_ == 1)
      probe.known_at_latch = summary_.conditions(terms_, {nullptr, latch, loop_, position_}, nexts);
    is_stable &= observe_writes(probe, latch);
    continues = summary_.guards.conjuncts(latch, entry);
  }
  pop_loop(iteration);
  probe.recurrences.emplace(terms_, unknowns_, counter, std::move(carried), std::move(continues));
  probe.exits = std::move(iteration.exits);
  return is_stable;
}

// Whether all work-items of a group see the same bytes in the object, after that many changes in the log.
bool Executor::is_settled(ObjectId object, GuardId guard, size_t changes) {
  const Address anywhere = address_at(terms_, terms_.variable({"an offset", 64}));
  const auto restore = std::tuple(summary_.used_contents, summary_.met_lazy_contents, summary_.ignored_contents);
  const Term byte = log_.read_before({object, anywhere, ir::Scalar::I8, guard}, changes);
  std::tie(summary_.used_contents, summary_.met_lazy_contents, summary_.ignored_contents) = restore;
  return unknowns_.is_shared_by_group(byte);
}

// Returns whether the probe may stand, although it did not know of the writes that it found.
bool Executor::observe_writes(Probe& probe, GuardId latch) {
  const Checkpoint& start = probe.start;
  LoopEffects& effects = probe.effects;
  const std::span<const Change> changes = log_.changes();
  std::map<ObjectId, LoopEffects::Overwritten> found = effects.objects;
  for (const Change& change : changes.subspan(start.changes)) {
    if (change.kind == Change::Kind::Barrier) effects.has_barrier[change.region] = true;
    if (change.object == semantics::kNoObject) continue;
    found[change.object].is_addition &= change.is_addition;
    if (log_.region_of(change.object) == kUnshared) effects.wants_unrolling = true;
  }
  for (const Action& action : std::span(summary_.actions).subspan(start.actions)) {
    const Op op = action.instruction->op;
    if (op == Op::AsyncCopy || op == Op::WaitEvent) effects.wants_unrolling = true;
  }
  const auto has_barrier = [&](ObjectId object) {
    return log_.region_of(object) != kUnshared && effects.has_barrier[log_.region_of(object)];
  };
  for (auto& [object, how] : found)
    how.is_settled = how.is_settled && has_barrier(object) && is_settled(object, latch, changes.size());

  // A barrier in the loop also shows what others wrote before the loop.
  std::set<ObjectId> written_before;
  for (const Change& change : changes.first(start.changes)) {
    if (has_barrier(change.object)) written_before.insert(change.object);
  }
  for (const ObjectId object : written_before) {
    if (!is_settled(object, probe.entry.guard, start.changes)) found[object] = {false, false};
  }

  const auto reads = std::span(reads_).subspan(start.reads);
  const bool may_stand = std::all_of(found.begin(), found.end(), [&](const auto& entry) {
    const auto old = effects.objects.find(entry.first);
    const bool is_unread = probes_ == 1 && std::find(reads.begin(), reads.end(), entry.first) == reads.end();
    return is_unread || (old != effects.objects.end() && old->second == entry.second);
  });
  effects.objects = std::move(found);
  return may_stand;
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
