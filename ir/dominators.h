// Which blocks lie on every path from the entry to a block, or from a block to the end.
#pragma once

#include <vector>

#include "ir/module.h"

namespace clverify::ir {

// For a function whose blocks are all reachable, and in reverse post-order.
class Dominators {
 public:
  explicit Dominators(const Function& function);

  bool dominates(BlockId a, BlockId b) const { return position_[b] - position_[a] < descendants_[a]; }
  const std::vector<BlockId>& immediate() const { return immediate_; }  // kNone for the entry
  std::vector<BlockId> preorder() const;                                // of the dominator tree

 private:
  std::vector<BlockId> immediate_;
  std::vector<uint32_t> position_;     // in the preorder
  std::vector<uint32_t> descendants_;  // counting the block itself
};

// kNone where paths meet only at the function's end, or never reach it.
std::vector<BlockId> immediate_post_dominators(const Function& function);

}  // namespace clverify::ir
