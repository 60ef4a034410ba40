#include "device/replay/sites.h"

#include <algorithm>

namespace clverify::device {

using ir::Op;

bool is_meeting(const ir::Instruction& instruction) {
  return instruction.op >= Op::Barrier && instruction.op <= Op::WaitEvent;
}

bool is_access(const ir::Instruction& instruction) {
  return instruction.op >= Op::Load && instruction.op <= Op::Atomic;
}

Sites::Sites(const ir::Function& kernel)
    : flow(kernel), waits_on(flow.loops.size(), ir::kNone), holds_meeting(flow.loops.size()) {
  std::vector<ir::ValueId> in_order;
  for (const ir::Block& block : kernel.blocks) {
    in_order.insert(in_order.end(), block.instructions.begin(), block.instructions.end());
  }
  std::vector<bool> is_used(kernel.instructions.size());
  for (const ir::ValueId id : in_order) {
    for (const ir::ValueId operand : kernel[id].operands) is_used[operand] = true;
  }
  const bool has_atomics =
      std::any_of(in_order.begin(), in_order.end(), [&](ir::ValueId id) { return kernel[id].op == Op::Atomic; });

  for (const ir::ValueId id : in_order) {
    const ir::Instruction& instruction = kernel[id];
    const bool is_volatile_read =
        instruction.op == Op::Load && instruction.flags.is_volatile && instruction.space != ir::Space::Private;
    const bool listens = is_used[id] && (instruction.op == Op::Atomic || is_volatile_read);
    atomics_may_order = atomics_may_order || (listens && has_atomics);
    uses_sub_groups =
        uses_sub_groups || (is_meeting(instruction) && instruction.sync.participants == ir::Scope::SubGroup) ||
        (instruction.op == Op::WorkItem && instruction.as<ir::WorkItemQuery>() == ir::WorkItemQuery::MaxSubGroupSize);
    if (instruction.op == Op::Other || (instruction.op == Op::Load && instruction.flags.is_ghost)) {
      can_check_assumptions = false;
    }
    for (uint32_t loop = flow.loop_of[instruction.block]; loop != ir::kNone; loop = flow.loops[loop].parent) {
      if (listens && waits_on[loop] == ir::kNone) waits_on[loop] = id;
      if (is_meeting(instruction)) holds_meeting[loop] = true;
    }
  }
}

ir::ValueId Sites::waiting_site_of(ir::BlockId block) const {
  for (uint32_t loop = flow.loop_of[block]; loop != ir::kNone; loop = flow.loops[loop].parent) {
    if (waits_on[loop] != ir::kNone) return waits_on[loop];
  }
  return ir::kNone;
}

}  // namespace clverify::device
