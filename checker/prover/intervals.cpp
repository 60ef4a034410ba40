// Each event has a label: the last barrier passed, and in which iteration. Without divergence a group passes barriers
// in one order, so two events are unordered only if their labels can be equal. At a loop's header the label is the one
// from before the loop, or that of the latch in an earlier iteration: the previous one, unless an iteration may pass
// no barrier at all.
#include "checker/prover/intervals.h"

#include <algorithm>

namespace clverify::checker::prover {

using smt::Term;
using summary::Epoch;
using summary::EpochId;

Term Intervals::may_coincide(EpochId a, EpochId b, Pair& pair) {
  Term any = terms_.truth(false);
  for (const Label& first : labels(a, ir::kNone)) {
    for (const Label& second : labels(b, ir::kNone)) {
      if (first.barrier != second.barrier) continue;
      Term equal = terms_.both(first.condition, pair.second(second.condition));
      for (size_t i = 0; i < first.counters.size(); ++i) {
        equal = terms_.both(equal, terms_.eq(first.counters[i], pair.second(second.counters[i])));
      }
      any = terms_.either(any, equal);
    }
  }
  return any;
}

void Intervals::add(Labels& to, Label label, Term condition) {
  label.condition = terms_.both(condition, label.condition);
  if (terms_.is_false(label.condition)) return;
  const auto same = std::find_if(to.begin(), to.end(), [&](const Label& old) {
    return old.barrier == label.barrier && old.counters == label.counters;
  });
  if (same == to.end()) return to.push_back(std::move(label));
  same->condition = terms_.either(same->condition, label.condition);
}

Intervals::Label Intervals::at(Label label, Term counter, Term iteration) {
  smt::Substitution substitution{{counter, iteration}};
  label.condition = terms_.substitute(label.condition, substitution);
  for (Term& each : label.counters) each = terms_.substitute(each, substitution);
  return label;
}

// The search does not go back past `stop`, the epoch of a header.
const Intervals::Labels& Intervals::labels(EpochId id, EpochId stop) {
  if (const auto known = labels_.find({id, stop}); known != labels_.end()) return known->second;
  const Epoch& epoch = summary_.epochs[id];
  const Term always = terms_.truth(true);
  Labels result;
  if (id == stop || epoch.begins == Epoch::Begins::AtStart) {
    result.push_back({id == stop ? kHeader : ir::kNone, {}, always});
  } else if (epoch.begins == Epoch::Begins::AtBarrier) {
    result.push_back({epoch.index, {}, always});
    for (const summary::LoopId loop : summary_.loops_around(summary_.actions[epoch.index].loop)) {
      result[0].counters.push_back(summary_.loops[loop].counter);
    }
  } else if (epoch.begins == Epoch::Begins::AtJoin) {
    for (size_t i = 0; i < epoch.sources.size(); ++i) {
      for (const Label& label : labels(epoch.sources[i], stop)) add(result, label, epoch.conditions[i]);
    }
  } else if (epoch.begins == Epoch::Begins::AfterLoop) {
    const summary::Loop& loop = summary_.loops[epoch.index];
    for (const Label& label : labels(epoch.sources[0], stop)) add(result, at(label, loop.counter, loop.last), always);
  } else {
    result = labels_at_header(id, stop);
  }
  return labels_[{id, stop}] = std::move(result);
}

Intervals::Labels Intervals::labels_at_header(EpochId id, EpochId stop) {
  const Epoch& epoch = summary_.epochs[id];
  if (epoch.sources.size() == 1) return labels(epoch.sources[0], stop);
  const Term counter = summary_.loops[epoch.index].counter;
  const Term zero = terms_.constant(64, 0);
  const Term previous = terms_.sub(counter, terms_.constant(64, 1));
  const Labels& at_latch = labels(epoch.sources[1], id);
  Term first_had_none = terms_.truth(false);
  Term previous_had_none = terms_.truth(false);
  for (const Label& label : at_latch) {
    if (label.barrier != kHeader) continue;
    first_had_none = at(label, counter, zero).condition;
    previous_had_none = at(label, counter, previous).condition;
  }

  Labels result;
  const Term is_first = terms_.eq(counter, zero);
  for (const Label& label : labels(epoch.sources[0], stop)) {
    add(result, label, terms_.either(is_first, terms_.both(first_had_none, previous_had_none)));
  }
  Term latest = previous;
  Term is_latest = terms_.negate(is_first);
  if (!terms_.is_false(previous_had_none)) {
    std::vector<Term> arguments = launch_.self.group_variables;
    for (const summary::LoopId loop : summary_.loops_around(epoch.index))
      arguments.push_back(summary_.loops[loop].counter);
    latest = terms_.call(terms_.declare({"an earlier iteration", 64, terms_.range(counter)}), arguments);
    is_latest = terms_.both(terms_.ult(latest, counter), terms_.either(terms_.eq(latest, previous), previous_had_none));
  }
  for (const Label& label : at_latch) {
    if (label.barrier != kHeader) add(result, at(label, counter, latest), is_latest);
  }
  return result;
}

}  // namespace clverify::checker::prover
