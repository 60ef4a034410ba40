// Natural loops. An edge to an earlier block closes a loop if that block dominates its source, and makes the function
// irreducible if not. A loop's blocks are those that reach such an edge without passing the header. Outer headers come
// first in reverse post-order, so inner loops overwrite `loop_of` and find their parent there.
#include "ir/control_flow.h"

#include <algorithm>

namespace clverify::ir {

ControlFlow::ControlFlow(const Function& function)
    : post_dominator(immediate_post_dominators(function)),
      loop_of(function.blocks.size(), kNone),
      dominators_(function) {
  dominator = dominators_.immediate();
  for (BlockId header = 0; header < function.blocks.size(); ++header) {
    Loop loop{.header = header, .parent = loop_of[header]};
    std::vector<BlockId> pending;
    for (const BlockId predecessor : function.blocks[header].predecessors) {
      if (dominates(header, predecessor)) {
        loop.latch = predecessor;
        pending.push_back(predecessor);
      } else {
        loop.preheader = predecessor;
        if (predecessor > header) is_reducible = false;
      }
    }
    if (pending.empty()) continue;

    const auto index = static_cast<uint32_t>(loops.size());
    loop_of[header] = index;
    loop.blocks.push_back(header);
    while (!pending.empty()) {
      const BlockId block = pending.back();
      pending.pop_back();
      if (loop_of[block] == index) continue;
      loop_of[block] = index;
      loop.blocks.push_back(block);
      const std::vector<BlockId>& predecessors = function.blocks[block].predecessors;
      pending.insert(pending.end(), predecessors.begin(), predecessors.end());
    }
    std::sort(loop.blocks.begin(), loop.blocks.end());
    loops.push_back(std::move(loop));
  }
}

bool ControlFlow::dominates(BlockId a, BlockId b) const { return dominators_.dominates(a, b); }

bool ControlFlow::contains(uint32_t loop, BlockId block) const {
  return loop == kNone || std::binary_search(loops[loop].blocks.begin(), loops[loop].blocks.end(), block);
}

}  // namespace clverify::ir
