#include "checker/fixes/intent.h"

#include <algorithm>
#include <array>
#include <set>

#include "checker/explorer/dependence.h"
#include "checker/explorer/liveness.h"
#include "ir/c_writer.h"
#include "ir/fold.h"

namespace clverify::checker {
namespace {

// The ids that an address follows, by dimension.
struct FollowedIds {
  std::array<bool, 3> local{};
  std::array<bool, 3> group{};
  bool reads_memory = false;
};

// Sums, products and clamps carry an id along. A quotient, a mask or a load puts many work-items together.
bool carries_ids(ir::Op op) {
  using enum ir::Op;
  return op <= Mul || op == Or || op == Xor || op == Shl || (op >= Select && op <= Trunc) || op == Phi ||
         op == PointerAdd || op == Math;
}

FollowedIds ids_followed_by(const ir::Function& kernel, ir::ValueId address) {
  FollowedIds ids;
  std::set<ir::ValueId> seen{address};
  for (std::vector<ir::ValueId> pending{address}; !pending.empty();) {
    const ir::Instruction& part = kernel[pending.back()];
    pending.pop_back();
    ids.reads_memory |= part.op == ir::Op::Load;
    for (size_t d = 0; d < 3 && part.op == ir::Op::WorkItem; ++d) {
      if (ir::constant_of(kernel, part.operands[0]).value_or(d) != d) continue;
      ids.local[d] |= asks_local_id(part);
      ids.group[d] |= asks_group_id(part);
    }
    if (!carries_ids(part.op)) continue;
    for (const ir::ValueId operand : part.operands) {
      if (seen.insert(operand).second) pending.push_back(operand);
    }
  }
  return ids;
}

bool tell_apart(const FollowedIds& ids, const semantics::WorkItemId& a, const semantics::WorkItemId& b) {
  for (size_t d = 0; d < 3; ++d) {
    if ((ids.local[d] && a.local[d] != b.local[d]) || (ids.group[d] && a.group[d] != b.group[d])) return true;
  }
  return false;
}

bool is_left_on_shared_data(const Dependence& dependence, uint32_t loop) {
  std::vector<ir::ValueId> exits;
  for (const ir::BlockId block : dependence.flow.loops[loop].blocks) {
    if (dependence.is_exit(loop, block)) exits.push_back(dependence.terminator(block));
  }
  const Slice slice = dependence.slice(exits, {.loop = loop});
  return std::any_of(slice.values.begin(), slice.values.end(), [&](ir::ValueId id) {
    return (dependence.writes(dependence.function[id]) & kSharedRegions) != 0;
  });
}

}  // namespace

Intent::Intent(const ir::Function& kernel, const Finding& finding) {
  const std::vector<Actor>& actors = finding.witness.actors;
  const Dependence dependence(kernel);
  for (const ir::ValueId id : dependence.all) {
    const ir::Instruction& instruction = kernel[id];
    const auto is_there = [&](const Actor& actor) {
      return actor.place.line == instruction.range.line && actor.place == instruction.range.place();
    };
    if (std::none_of(actors.begin(), actors.end(), is_there)) continue;
    if (instruction.op == ir::Op::Load || instruction.op == ir::Op::Store) {
      const FollowedIds ids = ids_followed_by(kernel, instruction.operands[0]);
      shares_element &= !tell_apart(ids, actors.front().work_item, actors.back().work_item);
      is_past_the_data |= !ids.reads_memory && ids.group != FollowedIds().group;
    } else if (instruction.op == ir::Op::Collective && instruction.type != ir::Scalar::F16) {
      collective_type = (instruction.flags.is_signed ? ir::signed_c_type_name : ir::c_type_name)(instruction.type);
    }
    const uint32_t loop = dependence.flow.loop_of[instruction.block];
    if (is_meeting(instruction.op) && loop != ir::kNone)
      leaves_loop_on_shared_data |= is_left_on_shared_data(dependence, loop);
  }
}

}  // namespace clverify::checker
