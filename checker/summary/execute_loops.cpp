// After its probe, a short loop whose values do not move linearly is unrolled. Any other runs once more, for a symbolic
// iteration, on the closed forms. The code after it sees that iteration with the counter replaced by its last value.
#include <algorithm>

#include "checker/summary/invariants.h"
#include "checker/summary/loop_runs.h"
#include "smt/rewrite/rewrites.h"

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
  if (!probed.recurrences) return unroll(loop, entry, 0);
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
  return should_unroll(loop, probed, trips) ? unroll(loop, entry, trips.bound)
                                            : summarise_loop(loop, entry, probed, trips);
}

bool Executor::should_unroll(uint32_t loop, const Probe& probe, const TripCount& trips) const {
  constexpr uint64_t kMaxIterations = 65;
  constexpr uint64_t kMaxCopies = 1100;
  constexpr uint64_t kMaxInstructions = 200'000;
  constexpr uint64_t kMaxUnrolledForShifts = 8'000;  // instructions
  if (trips.bound == 0) return true;
  if (trips.bound > kMaxIterations || copies_ * trips.bound > kMaxCopies || executed_ > kMaxInstructions) return false;
  if (trips.bound == 1 || trips.was_simulated) return true;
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
  for (const ir::BlockId block : flow_.loops[loop].blocks) {
    length += kernel_.blocks[block].instructions.size();
    for (const ir::ValueId value : kernel_.blocks[block].instructions) {
      const ir::Instruction& instruction = kernel_[value];
      if (!steering.is_needed(value)) continue;
      // A pointer that a summarised loop has stored would lose its object.
      if (instruction.op == Op::Store && kernel_[instruction.operands[1]].type == ir::Scalar::Pointer) return true;
      const bool shifts = instruction.op == Op::Shl || instruction.op == Op::LShr || instruction.op == Op::AShr;
      has_moving_shift |= shifts && flow_.contains(loop, kernel_[instruction.operands[1]].block);
    }
  }
  return has_moving_shift && (options_.detail == Detail::Thorough || length * trips.bound <= kMaxUnrolledForShifts);
}

std::vector<Executor::Edge> Executor::unroll(uint32_t loop, Path entry, uint64_t bound) {
  const ir::BlockId header = flow_.loops[loop].header;
  const std::vector<ir::ValueId> phis = phis_of(header);
  const std::vector<ir::ValueId>& live_outs = live_outs_[loop];
  const uint64_t outer_copies = std::exchange(copies_, copies_ * std::max<uint64_t>(bound, 1));
  std::map<std::pair<ir::BlockId, ir::BlockId>, std::vector<Path>> leaving;
  std::vector<std::pair<Term, std::vector<Symbolic>>> results;  // of each iteration that may be the last
  Path path = entry;
  for (uint64_t count = 0;; ++count) {
    for (const ir::ValueId value : live_outs) {
      if (kernel_[value].block != header) registers_[value] = {};
    }
    const Iteration iteration(run_region(loop, header, path), header);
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

// Sets the phis and memory to those of a symbolic iteration, and gives the path at its header.
Executor::Path Executor::open_loop(uint32_t loop, Path entry, const Probe& probe, const TripCount& trips) {
  const Recurrences& recurrences = *probe.recurrences;
  const Term counter = unknowns_.variable({"iteration", 64, {0, trips.bound}});
  const auto id = static_cast<LoopId>(summary_.loops.size());
  Path path{summary_.guards.extend(entry.guard, trips.known_of(counter)), entry.epochs};
  const ir::Instruction& test = kernel_[kernel_.blocks[flow_.loops[loop].header].instructions.back()];
  summary_.loops.push_back({&test, loop_, counter, trips.last, Term::None, terms_.truth(false), entry.guard, path.guard,
                            path.guard, 0, trips.is_exact});
  loop_ = id;
  unknowns_.counters.push_back(counter);

  Recurrences::Solution solution = recurrences.solve(counter);
  for (const Fact& fact : solution.facts)
    summary_.facts.push_back({fact.condition, fact.about, path.guard, id, position_});
  if (options_.detail == Detail::Thorough && probes_ == 0) {
    std::vector<Term> subjects = recurrences.continues;
    for (const Carried& value : recurrences.carried) subjects.push_back(value.first);
    const std::vector<Term> known = summary_.conditions(terms_, {nullptr, path.guard, id, position_}, subjects);
    for (const Term invariant :
         infer_invariants(solver_, recurrences, solution, counter, known, probe.known_at_latch)) {
      summary_.facts.push_back({invariant, Term::None, path.guard, id, position_});
    }
  }
  for (const Carried& value : recurrences.carried) {
    const Term form = solution.values.at(value.placeholder);
    if (const std::optional<smt::Shape> choice = smt::match(terms_, form, Op::Select);
        choice && choice->b == value.first) {
      const smt::Node& later = terms_.node(choice->c);
      if (later.kind == smt::NodeKind::Symbol && !later.operands.empty() && later.operands.back() == counter)
        summary_.first_values.emplace(later.symbol, value.first);
    }
    Symbolic& phi = registers_[value.phi];
    if (value.is_object) phi.object = choose_object(form, probe.effects.pointees.at(value.phi));
    if (!value.is_object) phi.bits = form;
  }
  overwrite(probe.effects, path.guard);
  for (size_t region = 0; region < kUnshared; ++region) {
    if (!probe.effects.has_barrier[region]) continue;
    path.epochs[region] = add_epoch({Epoch::Begins::AtHeader, id, {entry.epochs[region]}, {}});
  }
  return path;
}

std::vector<Executor::Edge> Executor::summarise_loop(uint32_t loop, Path entry, const Probe& probe,
                                                     const TripCount& trips) {
  const ir::BlockId header = flow_.loops[loop].header;
  const Checkpoint start(*this);
  const Path path = open_loop(loop, entry, probe, trips);
  const LoopId id = loop_;
  for (const ir::ValueId value : live_outs_[loop]) {
    if (kernel_[value].block != header) registers_[value] = {};
  }
  Iteration iteration(run_region(loop, header, path), header);
  unknowns_.counters.pop_back();

  Loop& summary = summary_.loops[id];
  loop_ = summary.parent;
  summary.end = position_;
  if (iteration.latch) {
    summary.latch = iteration.latch->path.guard;
    summary.continues = summary_.guards.condition(summary.latch, summary.header);
    for (size_t region = 0; region < kUnshared; ++region) {
      if (probe.effects.has_barrier[region])
        summary_.epochs[path.epochs[region]].sources.push_back(iteration.latch->path.epochs[region]);
    }
  }
  summary.is_exact = summary.is_exact && iteration.latch;
  if (!summary.is_exact || !terms_.constant_value(summary.last == Term::None ? summary.counter : summary.last)) {
    smt::Substitution previous{{summary.counter, terms_.sub(summary.counter, number(1))}};
    smt::Substitution first{{summary.counter, number(0)}};
    Term went_on = terms_.substitute(summary.continues, previous);
    if (!summary.is_exact) went_on = terms_.both(went_on, terms_.substitute(summary.continues, first));
    summary.reached = terms_.either(terms_.eq(summary.counter, number(0)), went_on);
  }
  for (Edge& exit : iteration.exits) {
    for (size_t region = 0; region < kUnshared; ++region) {
      EpochId& epoch = exit.path.epochs[region];
      if (epoch != entry.epochs[region]) epoch = add_epoch({Epoch::Begins::AfterLoop, id, {epoch}, {}});
    }
  }
  return close_loop(loop, id, std::move(iteration.exits), start);
}

// Restates the loop's values, facts and writes for its last iteration.
std::vector<Executor::Edge> Executor::close_loop(uint32_t loop, LoopId id, std::vector<Edge> exits,
                                                 const Checkpoint& start) {
  Loop& summary = summary_.loops[id];
  const bool is_counted = summary.last != Term::None;
  if (!is_counted) {
    std::vector<Term> arguments = unknowns_.variables_in(std::array{summary.continues});
    std::erase(arguments, summary.counter);
    summary.last = unknowns_.function({"a loop's length", 64, terms_.range(summary.counter)}, arguments);
  }
  smt::Substitution at_exit{{summary.counter, summary.last}};
  std::vector<Term> conditions;
  Term leaves = terms_.truth(false);
  for (const Edge& exit : exits) {
    conditions.push_back(terms_.substitute(summary_.guards.condition(exit.path.guard, summary.header), at_exit));
    leaves = terms_.either(leaves, conditions.back());
  }
  ++position_;
  const auto restate = [&](Term condition, Term about, const ir::Instruction* assumption) {
    const Term restated = terms_.substitute(condition, at_exit);
    if (terms_.is_true(restated)) return;
    about = about == Term::None ? about : terms_.substitute(about, at_exit);
    summary_.facts.push_back({restated, about, summary.entry, loop_, position_, assumption});
  };
  if (!exits.empty()) {
    for (size_t i = start.facts, end = summary_.facts.size(); i < end; ++i) {
      const Fact fact = summary_.facts[i];
      if (fact.loop != id) continue;
      restate(terms_.implies(summary_.guards.condition(fact.guard, summary.header), fact.condition), fact.about,
              fact.assumption);
    }
  }
  if (!is_counted && !exits.empty()) {
    const Term header = summary_.guards.condition(summary.header, summary.entry);
    restate(terms_.both(terms_.both(header, summary.reached), leaves), summary.counter, nullptr);
  }

  auto closed =
      std::make_shared<ClosedLoop>(ClosedLoop{start.changes, summary.header, {{summary.counter, summary.last}}});
  if (exits.size() == 1) {
    for (const Term condition : summary_.guards.conjuncts(exits[0].path.guard, summary.header)) {
      closed->at_exit.emplace(condition, terms_.truth(true));
      closed->at_exit.emplace(terms_.negate(condition), terms_.truth(false));
    }
  }
  for (const ir::ValueId value : live_outs_[loop]) {
    for (Term* part : {&registers_[value].bits, &registers_[value].object}) {
      if (*part != Term::None) *part = terms_.substitute(*part, at_exit);
    }
  }
  if (log_.changes().size() > start.changes)
    log_.add({.kind = Change::Kind::LoopEnd, .guard = summary.entry, .loop = closed});
  return chain_exits(summary.entry, std::move(exits), conditions);
}

}  // namespace clverify::checker::summary
