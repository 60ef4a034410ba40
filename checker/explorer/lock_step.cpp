#include "checker/explorer/lock_step.h"

#include <algorithm>

namespace clverify::checker {

LockStep::LockStep(const ir::Function& function, const ir::ControlFlow& flow)
    : flow_(flow), later_(function.blocks.size(), boost::dynamic_bitset<>(function.blocks.size())) {
  // Blocks are in reverse post-order with each loop's together, so all these edges lead to higher numbers.
  std::vector<std::vector<ir::BlockId>> edges(function.blocks.size());
  for (ir::BlockId block = 0; block < function.blocks.size(); ++block) {
    for (const ir::BlockId successor : function.blocks[block].successors) {
      if (successor > block) edges[block].push_back(successor);
      for (uint32_t loop = flow.loop_of[block]; loop != ir::kNone && !flow.contains(loop, successor);
           loop = flow.loops[loop].parent) {
        if (successor > flow.loops[loop].latch) edges[flow.loops[loop].latch].push_back(successor);
      }
    }
  }
  for (size_t block = edges.size(); block-- > 0;) {
    for (const ir::BlockId next : edges[block]) (later_[block] |= later_[next]).set(next);
  }
}

ir::BlockId LockStep::common_dominator(ir::BlockId a, ir::BlockId b) const {
  while (!flow_.dominates(a, b)) a = flow_.dominator[a];
  return a;
}

std::vector<ir::BlockId> LockStep::next_blocks(const std::vector<ir::BlockId>& occupied, ir::BlockId last) const {
  std::vector<ir::BlockId> nearest;
  ir::BlockId deepest = 0;
  for (const ir::BlockId block : occupied) {
    if (std::any_of(occupied.begin(), occupied.end(), [&](ir::BlockId other) { return later_[other][block]; }))
      continue;
    const ir::BlockId common = common_dominator(last, block);
    if (common > deepest) nearest.clear();
    deepest = std::max(deepest, common);
    if (common == deepest) nearest.push_back(block);
  }
  return nearest;
}

}  // namespace clverify::checker
