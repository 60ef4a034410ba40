// The one place that says whether two conflicting accesses are ordered.
#pragma once

#include "checker/prover/inquiry.h"
#include "checker/prover/intervals.h"

namespace clverify::checker::prover {

class Ordering {
 public:
  explicit Ordering(Inquiry& inquiry)
      : intervals(inquiry.launch, inquiry.summary), inquiry_(inquiry), terms_(inquiry.terms) {}

  Intervals intervals;

  // Holds whenever `a` by `self` and `b` by the second work-item, if they touch one byte, are a data race.
  // A rule that orders accesses by anything but the group's barriers must add their object to Inquiry::disturbed.
  smt::Term may_race(const summary::Access& a, const summary::Access& b, Pair& pair);

 private:
  // An event of one of the two work-items.
  struct Moment {
    const summary::Event& event;
    bool is_second = false;
  };

  smt::Term are_not_both_atomic(const summary::Access& a, const summary::Access& b, Pair& pair);
  smt::Term meets_copy(const summary::Access& a, const summary::Access& b, Pair& pair);
  smt::Term is_during_copy(Moment moment, Moment copy, Pair& pair);
  smt::Term precedes(Moment a, Moment b, Pair& pair, bool in_one_iteration = false);
  smt::Term sub_group_barrier_between(const summary::Access& a, const summary::Access& b, Pair& pair);

  Inquiry& inquiry_;
  smt::Terms& terms_;
};

}  // namespace clverify::checker::prover
