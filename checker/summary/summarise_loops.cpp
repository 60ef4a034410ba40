// A summarised loop runs once, for a symbolic iteration, on the closed forms of the values that it carries. The code
// after it sees that iteration with the counter replaced by its last value.
#include <algorithm>

#include "checker/summary/invariants.h"
#include "checker/summary/loop_runs.h"
#include "smt/rewrite/rewrites.h"

namespace clverify::checker::summary {

using smt::Term;

void Executor::push_loop(uint32_t loop, Term counter, GuardId entry, GuardId header) {
  const ir::Instruction& test = kernel_[kernel_.blocks[flow_.loops[loop].header].instructions.back()];
  summary_.loops.push_back({&test, loop_, counter, Term::None, Term::None, terms_.truth(false), entry, header, header});
  loop_ = static_cast<LoopId>(summary_.loops.size() - 1);
  unknowns_.counters.push_back(counter);
}

void Executor::pop_loop(const Iteration& iteration) {
  Loop& summary = summary_.loops[loop_];
  unknowns_.counters.pop_back();
  loop_ = summary.parent;
  summary.end = position_;
  if (!iteration.latch) return;
  summary.latch = iteration.latch->path.guard;
  summary.continues = summary_.guards.condition(summary.latch, summary.header);
}

// Notes what is known of the loop's counter, and gives the values that it carries in that iteration.
Recurrences::Solution Executor::solve(const Probe& probe, const TripCount& trips) {
  Loop& summary = summary_.loops[probe.id()];
  summary.last = trips.last;
  summary.is_exact = trips.is_exact;
  Recurrences::Solution solution = probe.recurrences->solve(summary.counter);
  for (const Fact& fact : solution.facts)
    summary_.facts.push_back({fact.condition, fact.about, summary.header, probe.id(), position_});
  return solution;
}

// Sets the phis and memory to those of a symbolic iteration, and gives the path at its header.
Executor::Path Executor::open_loop(const Probe& probe, const TripCount& trips) {
  const Recurrences& recurrences = *probe.recurrences;
  const Term counter = unknowns_.variable({"iteration", 64, {0, trips.bound}});
  Path path{summary_.guards.extend(probe.entry.guard, trips.known_of(counter)), probe.entry.epochs};
  push_loop(probe.loop, counter, probe.entry.guard, path.guard);

  const Recurrences::Solution solution = solve(probe, trips);
  if (options_.detail == Detail::Thorough) {
    std::vector<Term> subjects = recurrences.continues;
    for (const Carried& value : recurrences.carried) subjects.push_back(value.first);
    const std::vector<Term> known = summary_.conditions(terms_, {nullptr, path.guard, loop_, position_}, subjects);
    for (const Term invariant : infer_invariants(solver_, recurrences, solution, counter, known, probe.known_at_latch))
      summary_.facts.push_back({invariant, Term::None, path.guard, loop_, position_});
  }
  for (const Carried& value : recurrences.carried) {
    const Term form = solution.values.at(value.placeholder);
    if (const std::optional<smt::Shape> choice = smt::match(terms_, form, ir::Op::Select);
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
    if (probe.effects.has_barrier[region])
      path.epochs[region] = add_epoch({Epoch::Begins::AtHeader, loop_, {path.epochs[region]}, {}});
  }
  return path;
}

std::vector<Executor::Edge> Executor::summarise_loop(const Probe& probe, const TripCount& trips) {
  const Path path = open_loop(probe, trips);
  Iteration iteration = run_iteration(probe.loop, path);
  pop_loop(iteration);
  summary_.loops[probe.id()].is_exact &= iteration.latch.has_value();
  for (size_t region = 0; region < kUnshared && iteration.latch; ++region) {
    if (probe.effects.has_barrier[region])
      summary_.epochs[path.epochs[region]].sources.push_back(iteration.latch->path.epochs[region]);
  }
  return close_loop(probe, std::move(iteration.exits), {});
}

// Inside another probe only the state after the loop matters, and its own probe gives that without a second run.
std::vector<Executor::Edge> Executor::summarise_by_probe(const Probe& probe, const TripCount& trips) {
  Loop& summary = summary_.loops[probe.id()];
  summary.counter = unknowns_.variable({"iteration", 64, {0, trips.bound}});
  summary_.facts.push_back({trips.known_of(summary.counter), summary.counter, summary.header, probe.id(), position_});
  smt::Substitution forms = solve(probe, trips).values;
  smt::Substitution in_iteration = forms;
  summary.continues = terms_.substitute(summary.continues, in_iteration);
  return close_loop(probe, probe.exits, std::move(forms));
}

void Executor::find_reached(Loop& summary) {
  if (summary.is_exact && summary.last != Term::None && terms_.constant_value(summary.last)) return;
  smt::Substitution previous{{summary.counter, terms_.sub(summary.counter, number(1))}};
  smt::Substitution first{{summary.counter, number(0)}};
  Term went_on = terms_.substitute(summary.continues, previous);
  if (!summary.is_exact) went_on = terms_.both(went_on, terms_.substitute(summary.continues, first));
  summary.reached = terms_.either(terms_.eq(summary.counter, number(0)), went_on);
}

// Restates the loop's values, facts and writes for its last iteration. If it ran on placeholders, `forms` replace them.
std::vector<Executor::Edge> Executor::close_loop(const Probe& probe, std::vector<Edge> exits, smt::Substitution forms) {
  const LoopId id = probe.id();
  Loop& summary = summary_.loops[id];
  find_reached(summary);
  const bool is_counted = summary.last != Term::None;
  if (!is_counted) {
    std::vector<Term> arguments = unknowns_.variables_in(std::array{summary.continues});
    std::erase(arguments, summary.counter);
    summary.last = unknowns_.function({"a loop's length", 64, terms_.range(summary.counter)}, arguments);
  }
  smt::Substitution to_last{{summary.counter, summary.last}};
  for (const Carried& value : probe.recurrences->carried) {
    if (const auto form = forms.find(value.placeholder); form != forms.end())
      form->second = terms_.substitute(form->second, to_last);
  }
  forms[probe.recurrences->counter] = forms[summary.counter] = summary.last;
  const auto closed = std::make_shared<ClosedLoop>(ClosedLoop{probe.start.changes, summary.header, forms});
  const auto at_exit = [&](Term term) { return term == Term::None ? term : terms_.substitute(term, forms); };

  std::vector<Term> conditions;
  Term leaves = terms_.truth(false);
  for (Edge& exit : exits) {
    conditions.push_back(at_exit(summary_.guards.condition(exit.path.guard, summary.header)));
    leaves = terms_.either(leaves, conditions.back());
    for (size_t region = 0; region < kUnshared; ++region) {
      EpochId& epoch = exit.path.epochs[region];
      if (probe.effects.has_barrier[region] || epoch != probe.entry.epochs[region])
        epoch = add_epoch({Epoch::Begins::AfterLoop, id, {epoch}, {}});
    }
  }
  ++position_;
  const auto restate = [&](Term condition, Term about, const ir::Instruction* assumption) {
    const Term restated = at_exit(condition);
    if (exits.empty() || terms_.is_true(restated)) return;
    summary_.facts.push_back({restated, at_exit(about), summary.entry, loop_, position_, assumption});
  };
  for (size_t i = probe.start.facts, end = summary_.facts.size(); i < end; ++i) {
    const Fact fact = summary_.facts[i];
    if (fact.loop != id) continue;
    restate(terms_.implies(summary_.guards.condition(fact.guard, summary.header), fact.condition), fact.about,
            fact.assumption);
  }
  if (!is_counted) {
    const Term header = summary_.guards.condition(summary.header, summary.entry);
    restate(terms_.both(terms_.both(header, summary.reached), leaves), summary.counter, nullptr);
  }

  if (exits.size() == 1) {
    for (const Term condition : summary_.guards.conjuncts(exits[0].path.guard, summary.header)) {
      closed->at_exit.emplace(condition, terms_.truth(true));
      closed->at_exit.emplace(terms_.negate(condition), terms_.truth(false));
    }
  }
  for (const ir::ValueId value : live_outs_[probe.loop])
    registers_[value] = {at_exit(registers_[value].bits), at_exit(registers_[value].object)};
  if (log_.changes().size() > probe.start.changes)
    log_.add({.kind = Change::Kind::LoopEnd, .guard = summary.entry, .loop = closed});
  return chain_exits(summary.entry, std::move(exits), conditions);
}

}  // namespace clverify::checker::summary
