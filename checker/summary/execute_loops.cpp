// After its probe, a short loop whose values do not move linearly is unrolled. Any other is summarised.
#include <algorithm>

#include "checker/summary/loop_runs.h"

namespace clverify::checker::summary {

using ir::Op;
using smt::Term;

void Executor::find_live_outs() {
  live_outs_.resize(flow_.loops.size());
  for (const ir::Instruction& user : kernel_.instructions) {
    if (user.block == ir::kNone) continue;
    for (const ir::ValueId value : user.operands) {
      if (!relevance_.is_needed(value)) continue;
      for (uint32_t loop = flow_.loop_of[kernel_[value].block]; loop != ir::kNone && !flow_.contains(loop, user.block);
           loop = flow_.loops[loop].parent) {
        live_outs_[loop].push_back(value);
      }
    }
  }
  for (std::vector<ir::ValueId>& values : live_outs_) {
    std::sort(values.begin(), values.end());
    values.erase(std::unique(values.begin(), values.end()), values.end());
  }
}

std::vector<Executor::Edge> Executor::run_loop(uint32_t loop, Path entry) {
  if (flow_.loops[loop].blocks.back() > opening_end_) return unroll(loop, entry, 0);
  const Probe probed = probe(loop, entry);
  const Event before{nullptr, entry.guard, loop_, position_};
  const TripCount trips(*probed.recurrences, [&](std::vector<Term> premises, Term goal) {
    if (goal_ == Goal::Requirements) return false;
    premises.push_back(goal);
    const std::vector<Term> known = summary_.conditions(terms_, before, premises);
    premises.pop_back();
    premises.insert(premises.end(), known.begin(), known.end());
    return solver_.proves(premises, goal,
                          goal_ == Goal::Addresses || probes_ > 0 ? smt::Effort::Cheap : smt::Effort::Brief);
  });
  const bool unrolls = should_unroll(probed, trips);
  if (probes_ > 0 && !unrolls) return summarise_by_probe(probed, trips);
  undo(probed);
  return unrolls ? unroll(loop, entry, trips.bound) : summarise_loop(probed, trips);
}

Executor::Iteration Executor::run_iteration(uint32_t loop, Path path) {
  const ir::BlockId header = flow_.loops[loop].header;
  for (const ir::ValueId value : live_outs_[loop]) {
    if (kernel_[value].block != header) registers_[value] = {};
  }
  return {run_region(loop, header, path), header};
}

bool Executor::should_unroll(const Probe& probe, const TripCount& trips) const {
  constexpr uint64_t kMaxIterations = 65;
  constexpr uint64_t kMaxCopies = 1100;
  constexpr uint64_t kMaxInstructions = 200'000;
  constexpr uint64_t kMaxUnrolledForShifts = 8'000;  // instructions
  // Loops that run at most once make no copies, so only the depth of probes keeps a nest of them from doubling the
  // work.
  const bool is_shallow = probes_ <= 1;
  if (trips.bound == 0) return is_shallow;
  if (trips.bound > kMaxIterations || copies_ * trips.bound > kMaxCopies || executed_ > kMaxInstructions) return false;
  if ((trips.bound == 1 && is_shallow) || trips.was_simulated) return true;
  const std::vector<Carried>& carried = probe.recurrences->carried;
  const auto steers_as = [&](Carried::Form form) {
    return std::any_of(carried.begin(), carried.end(),
                       [&](const Carried& value) { return value.steers && value.form == form; });
  };
  if (steers_as(Carried::Form::Geometric)) return true;
  if (options_.detail == Detail::Thorough && (steers_as(Carried::Form::Other) || probe.effects.wants_unrolling))
    return true;
  if (probe.effects.wants_unrolling && copies_ * trips.bound <= 16) return true;
  const Relevance& steering = steering_ ? *steering_ : relevance_;
  bool has_moving_shift = false;
  uint64_t length = 0;
  for (const ir::BlockId block : flow_.loops[probe.loop].blocks) {
    length += kernel_.blocks[block].instructions.size();
    for (const ir::ValueId value : kernel_.blocks[block].instructions) {
      const ir::Instruction& instruction = kernel_[value];
      if (!steering.is_needed(value)) continue;
      // A pointer that a summarised loop has stored would lose its object.
      if (instruction.op == Op::Store && kernel_[instruction.operands[1]].type == ir::Scalar::Pointer) return true;
      const bool shifts = instruction.op == Op::Shl || instruction.op == Op::LShr || instruction.op == Op::AShr;
      has_moving_shift |= shifts && flow_.contains(probe.loop, kernel_[instruction.operands[1]].block);
    }
  }
  return has_moving_shift && (options_.detail == Detail::Thorough || length * trips.bound <= kMaxUnrolledForShifts);
}

std::vector<Executor::Edge> Executor::unroll(uint32_t loop, Path entry, uint64_t bound) {
  const std::vector<ir::ValueId> phis = phis_of(flow_.loops[loop].header);
  const std::vector<ir::ValueId>& live_outs = live_outs_[loop];
  const uint64_t outer_copies = std::exchange(copies_, copies_ * std::max<uint64_t>(bound, 1));
  std::map<std::pair<ir::BlockId, ir::BlockId>, std::vector<Path>> leaving;
  std::vector<std::pair<Term, std::vector<Symbolic>>> results;  // of each iteration that may be the last
  Path path = entry;
  for (uint64_t count = 0;; ++count) {
    const Iteration iteration = run_iteration(loop, path);
    const bool is_last = !iteration.latch || count == bound;
    for (const Edge& exit : iteration.exits) leaving[{exit.from, exit.to}].push_back(exit.path);
    if (!iteration.exits.empty()) {
      const Term goes_on =
          is_last ? terms_.truth(false) : summary_.guards.condition(iteration.latch->path.guard, path.guard);
      results.emplace_back(goes_on, std::vector<Symbolic>());
      for (const ir::ValueId value : live_outs) results.back().second.push_back(registers_[value]);
    }
    if (is_last) break;
    std::vector<Symbolic> nexts;
    for (const ir::ValueId phi : phis) nexts.push_back(incoming(phi, iteration.latch->from));
    for (size_t i = 0; i < phis.size(); ++i) registers_[phis[i]] = nexts[i];
    path = iteration.latch->path;
  }
  copies_ = outer_copies;

  for (size_t i = 0; i < live_outs.size(); ++i) {
    Symbolic value;
    for (auto result = results.rbegin(); result != results.rend(); ++result)
      value = choose(result->first, value, result->second[i]);
    registers_[live_outs[i]] = value;
  }
  std::vector<Edge> exits;
  std::vector<Term> conditions;
  for (const auto& [blocks, paths] : leaving) {
    std::vector<Term> unused;
    exits.push_back({blocks.first, blocks.second, merge(paths, unused)});
    conditions.push_back(summary_.guards.condition(exits.back().path.guard, entry.guard));
  }
  return chain_exits(entry.guard, std::move(exits), conditions);
}

// A loop that ends takes exactly one exit, so the guards are made to rejoin to that of its entry.
std::vector<Executor::Edge> Executor::chain_exits(GuardId entry, std::vector<Edge> exits,
                                                  std::span<const Term> conditions) {
  std::vector<Edge> possible;
  for (size_t i = 0; i < exits.size(); ++i) {
    const Term taken = i + 1 == exits.size() ? terms_.truth(true) : conditions[i];
    if (terms_.is_false(taken)) continue;
    possible.push_back(exits[i]);
    possible.back().path.guard = summary_.guards.extend(entry, taken);
    if (terms_.is_true(taken)) break;
    entry = summary_.guards.extend(entry, terms_.negate(taken));
  }
  return possible;
}

}  // namespace clverify::checker::summary
