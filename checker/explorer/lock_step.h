// Which block a sub-group that runs in lock-step takes next.
//
// Its work-items run one block at a time. Those that skipped a branch or left a loop wait for the rest: a block runs
// only when no other work-item stands at a block from which it can be reached without going round a loop, and a loop's
// exits count as coming after its last block. A branch that has begun is finished before its sibling starts.
#pragma once

#include <boost/dynamic_bitset.hpp>
#include <vector>

#include "ir/control_flow.h"

namespace clverify::checker {

class LockStep {
 public:
  LockStep(const ir::Function& function, const ir::ControlFlow& flow);

  // Of the distinct blocks at which work-items stand, those that may run after `last`.
  std::vector<ir::BlockId> next_blocks(const std::vector<ir::BlockId>& occupied, ir::BlockId last) const;

 private:
  ir::BlockId common_dominator(ir::BlockId a, ir::BlockId b) const;

  const ir::ControlFlow& flow_;
  std::vector<boost::dynamic_bitset<>> later_;  // for each block, those that wait for it
};

}  // namespace clverify::checker
