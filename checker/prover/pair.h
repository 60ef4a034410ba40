// Two work-items: `self`, and a second whose terms are those of the summary, renamed.
#pragma once

#include "checker/summary/symbolic_launch.h"

namespace clverify::checker::prover {

enum class Relation : uint8_t { SameGroup, OtherGroup, Any };

class Pair {
 public:
  // Without `shares_counters` the two may be in different iterations of every loop.
  Pair(const summary::SymbolicLaunch& launch, const summary::Summary& summary, Relation relation,
       bool shares_counters = false);

  const Relation relation;
  std::vector<std::pair<smt::Term, smt::Term>> renaming;

  smt::Term second(smt::Term term);
  void append_second(std::span<const smt::Term> conjuncts, std::vector<smt::Term>& to);

  smt::Term are_distinct() const { return are_distinct_; }  // and related as they should be
  smt::Term share_group();
  smt::Term share_sub_group();

 private:
  const summary::SymbolicLaunch& launch_;
  smt::Terms& terms_;
  smt::Substitution substitution_;
  smt::Term are_distinct_ = smt::Term::None;
};

}  // namespace clverify::checker::prover
