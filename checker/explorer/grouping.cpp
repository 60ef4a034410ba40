#include "checker/explorer/grouping.h"

#include <algorithm>

namespace clverify::checker {

bool depends_on_groups(const ir::Function& kernel) {
  return std::ranges::any_of(kernel.instructions, [](const ir::Instruction& instruction) {
    if (instruction.block == ir::kNone) return false;
    if (instruction.op != ir::Op::WorkItem) {
      return instruction.space == ir::Space::Local ||
             (instruction.op >= ir::Op::Barrier && instruction.op <= ir::Op::WaitEvent);
    }
    const auto query = instruction.as<ir::WorkItemQuery>();
    return query != ir::WorkItemQuery::GlobalId && query != ir::WorkItemQuery::GlobalSize &&
           query != ir::WorkItemQuery::GlobalOffset && query != ir::WorkItemQuery::WorkDim;
  });
}

semantics::NdRange in_groups_of_one(semantics::NdRange range) {
  range.local_size = {1, 1, 1};
  range.num_groups = {};
  range.complete();
  return range;
}

}  // namespace clverify::checker
