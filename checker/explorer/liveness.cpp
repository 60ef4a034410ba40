#include "checker/explorer/liveness.h"

#include <algorithm>

namespace clverify::checker {

bool asks_local_id(const ir::Instruction& instruction) {
  if (instruction.op == ir::Op::Collective) return true;
  return instruction.op == ir::Op::WorkItem && instruction.as<ir::WorkItemQuery>() <= ir::WorkItemQuery::LocalId;
}

bool asks_group_id(const ir::Instruction& instruction) {
  const auto what = instruction.as<ir::WorkItemQuery>();
  return instruction.op == ir::Op::WorkItem &&
         (what == ir::WorkItemQuery::GlobalId || what == ir::WorkItemQuery::GroupId);
}

Liveness::Liveness(const ir::Function& function, const std::vector<bool>* relevant)
    : function_(function),
      relevant_(relevant),
      live_in_(function.blocks.size(), Set(function.instructions.size() + 2)) {
  for (bool grew = true; grew;) {
    grew = false;
    for (auto block = static_cast<ir::BlockId>(live_in_.size()); block-- > 0;) {
      Set live = live_at(block, nullptr);
      grew |= live != live_in_[block];
      live_in_[block] = std::move(live);
    }
  }
}

// Walks back from the block's end to `position`, or to its phis.
Liveness::Set Liveness::live_at(ir::BlockId block, const ir::Instruction* position) const {
  const size_t ids = function_.instructions.size();
  Set live(ids + 2);
  for (const ir::BlockId successor : function_.blocks[block].successors) {
    const ir::Block& next = function_.blocks[successor];
    const auto edge = std::find(next.predecessors.begin(), next.predecessors.end(), block) - next.predecessors.begin();
    Set across = live_in_[successor];
    for (const ir::ValueId phi : next.instructions) {
      if (function_[phi].op != ir::Op::Phi) break;
      if (across.test_set(phi, false)) live.set(function_[phi].operands[edge]);
    }
    live |= across;
  }
  const std::vector<ir::ValueId>& instructions = function_.blocks[block].instructions;
  for (auto id = instructions.rbegin(); id != instructions.rend() && function_[*id].op != ir::Op::Phi; ++id) {
    const ir::Instruction& instruction = function_[*id];
    const bool has_effect =
        !ir::is_pure(instruction.op) && instruction.op != ir::Op::WorkItem && instruction.op != ir::Op::PointerAdd;
    const bool is_needed = live.test_set(*id, false);
    if (is_needed || has_effect) {
      for (const ir::ValueId operand : instruction.operands) live[operand] |= is_relevant(operand);
    }
    if (is_needed && asks_local_id(instruction)) live.set(ids);
    if (is_needed && asks_group_id(instruction)) live.set(ids + 1);
    if (&instruction == position) break;
  }
  return live;
}

const Liveness::Live& Liveness::before(const ir::Instruction& instruction) {
  const auto [entry, is_new] = cache_.try_emplace(&instruction);
  if (is_new) {
    const size_t ids = function_.instructions.size();
    const Set live = live_at(instruction.block, &instruction);
    for (size_t id = live.find_first(); id < ids; id = live.find_next(id)) {
      if (function_.instructions[id].op != ir::Op::Constant)
        entry->second.values.push_back(static_cast<ir::ValueId>(id));
    }
    entry->second.local_id = live[ids];
    entry->second.group_id = live[ids + 1];
  }
  return entry->second;
}

}  // namespace clverify::checker
