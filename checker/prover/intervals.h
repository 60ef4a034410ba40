// Which events of one group lie between the same two barriers.
#pragma once

#include <map>

#include "checker/prover/pair.h"

namespace clverify::checker::prover {

class Intervals {
 public:
  Intervals(const summary::SymbolicLaunch& launch, const summary::Summary& summary)
      : launch_(launch), summary_(summary), terms_(launch.context.terms) {}

  // Holds whenever `self` in epoch `a` and the second work-item in epoch `b` have passed the same barriers.
  smt::Term may_coincide(summary::EpochId a, summary::EpochId b, Pair& pair);

 private:
  // One barrier that may be the last one passed.
  struct Label {
    uint32_t barrier = ir::kNone;  // index in Summary::actions; kNone for the start, and kHeader for the stop
    std::vector<smt::Term> counters;
    smt::Term condition = smt::Term::None;
  };
  using Labels = std::vector<Label>;
  static constexpr uint32_t kHeader = ir::kNone - 1;

  const Labels& labels(summary::EpochId epoch, summary::EpochId stop);
  Labels labels_at_header(summary::EpochId epoch, summary::EpochId stop);
  void add(Labels& to, Label label, smt::Term condition);
  Label at(Label label, smt::Term counter, smt::Term iteration);

  const summary::SymbolicLaunch& launch_;
  const summary::Summary& summary_;
  smt::Terms& terms_;
  std::map<std::pair<summary::EpochId, summary::EpochId>, Labels> labels_;
};

}  // namespace clverify::checker::prover
