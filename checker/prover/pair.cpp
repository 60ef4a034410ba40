#include "checker/prover/pair.h"

#include <algorithm>
#include <map>

namespace clverify::checker::prover {

using smt::Term;

Pair::Pair(const summary::SymbolicLaunch& launch, const summary::Summary& summary, Relation relation,
           bool shares_counters)
    : relation(relation), launch_(launch), terms_(launch.context.terms), substitution_(launch.to_other()) {
  if (relation == Relation::SameGroup) {
    for (size_t i = 0; i < launch.self.group_variables.size(); ++i) {
      substitution_.erase(launch.self.group_variables[i]);
      substitution_.erase(launch.other.group_variables[i]);
    }
  }
  for (const summary::Loop& loop : summary.loops) {
    if (!shares_counters)
      substitution_.emplace(loop.counter, terms_.variable(terms_.info(terms_.node(loop.counter).symbol)));
  }
  const std::map<Term, Term> sorted(substitution_.begin(), substitution_.end());
  renaming.assign(sorted.begin(), sorted.end());

  are_distinct_ = launch.other_is_distinct();
  if (relation == Relation::OtherGroup) {
    const bool positions_differ =
        launch.self.variables.size() > launch.self.group_variables.size() + launch.self.local_variables.size();
    are_distinct_ =
        terms_.both(launch.other_is_in_another_group(), positions_differ ? are_distinct_ : terms_.truth(true));
  } else if (relation == Relation::SameGroup) {
    are_distinct_ = terms_.truth(false);
    for (const Term id : launch.self.local_variables)
      are_distinct_ = terms_.either(are_distinct_, terms_.negate(terms_.eq(id, second(id))));
  }
}

Term Pair::second(Term term) { return terms_.substitute(term, substitution_); }

void Pair::append_second(std::span<const Term> conjuncts, std::vector<Term>& to) {
  for (const Term conjunct : conjuncts) {
    if (const Term renamed = second(conjunct);
        renamed != conjunct || std::find(to.begin(), to.end(), conjunct) == to.end()) {
      to.push_back(renamed);
    }
  }
}

Term Pair::share_group() {
  return relation == Relation::Any ? terms_.negate(launch_.other_is_in_another_group())
                                   : terms_.truth(relation == Relation::SameGroup);
}

Term Pair::share_sub_group() {
  const Term sub_group =
      terms_.binary(ir::Op::UDiv, launch_.linear_local_id(), launch_.query(ir::WorkItemQuery::MaxSubGroupSize, 0));
  return terms_.both(share_group(), terms_.eq(sub_group, second(sub_group)));
}

}  // namespace clverify::checker::prover
