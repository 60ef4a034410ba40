// Dominators and loops of a simplified function.
#pragma once

#include <vector>

#include "ir/dominators.h"
#include "ir/module.h"

namespace clverify::ir {

struct Loop {
  BlockId header = kNone;
  BlockId preheader = kNone;    // the one block outside that enters the header
  BlockId latch = kNone;        // the one block inside that returns to the header
  std::vector<BlockId> blocks;  // in reverse post-order, those of inner loops included
  uint32_t parent = kNone;      // index in ControlFlow::loops
};

struct ControlFlow {
  explicit ControlFlow(const Function& function);

  bool dominates(BlockId a, BlockId b) const;
  bool contains(uint32_t loop, BlockId block) const;

  std::vector<BlockId> dominator;       // immediate; kNone for the entry
  std::vector<BlockId> post_dominator;  // immediate; kNone where paths meet only at the function's end, or never
  std::vector<Loop> loops;              // outer before inner
  std::vector<uint32_t> loop_of;        // the innermost loop of each block, or kNone
  bool is_reducible = true;             // if not, `loops` misses some cycles

 private:
  Dominators dominators_;
};

}  // namespace clverify::ir
