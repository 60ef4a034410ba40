// A backward slice from addresses, checks and synchronisation. A private store joins it if a needed load may read the
// same variable. A branch joins it unless its arms only compute values that nothing needs.
#include "checker/summary/relevance.h"

#include <algorithm>

namespace clverify::checker::summary {

using ir::Op;
using ir::ValueId;

bool is_requirement(const ir::Instruction& instruction) {
  return instruction.op == Op::Assume && instruction.block != ir::kNone &&
         instruction.as<ir::Assumption>() == ir::Assumption::Requires;
}

Relevance::Relevance(const ir::Function& kernel, const ir::ControlFlow& flow, Goal goal, ir::BlockId last_block)
    : kernel_(kernel), flow_(flow), goal_(goal), needed_(kernel.instructions.size()), read_(needed_.size()) {
  std::vector<ValueId> undecided;
  for (const ir::Block& block : kernel.blocks) {
    for (const ValueId value : block.instructions) {
      if (kernel[value].block > last_block) break;
      const Op op = kernel[value].op;
      if (op == Op::Branch || op == Op::Store || op == Op::Copy || op == Op::Fill) undecided.push_back(value);
      seed(value);
    }
  }
  do {
    while (!pending_.empty()) {
      const ValueId value = pending_.back();
      pending_.pop_back();
      need_operands(value);
    }
    std::erase_if(undecided, [&](ValueId value) {
      const ir::Instruction& instruction = kernel[value];
      if (instruction.op == Op::Branch ? changes_something(instruction.block) : feeds_a_load(instruction)) need(value);
      return static_cast<bool>(needed_[value]);
    });
  } while (!pending_.empty());
}

void Relevance::need(ValueId value) {
  if (needed_[value]) return;
  needed_[value] = true;
  pending_.push_back(value);
}

void Relevance::need_operands(ValueId value) {
  const ir::Instruction& instruction = kernel_[value];
  for (const ValueId operand : instruction.operands) need(operand);
  if (goal_ == Goal::Requirements) return;
  if (instruction.op == Op::Load || (instruction.op == Op::Atomic && goal_ == Goal::Values)) {
    note_read(instruction.operands[0]);
  }
  if (instruction.op == Op::Copy) note_read(instruction.operands[1]);
}

void Relevance::seed(ValueId value) {
  const ir::Instruction& instruction = kernel_[value];
  if (goal_ == Goal::Requirements) {
    if (is_requirement(instruction)) need(value);
    return;
  }
  switch (instruction.op) {
    case Op::Copy:
    case Op::Fill:
      need(instruction.operands[2]);
      if (instruction.op == Op::Copy) need(instruction.operands[1]);
      [[fallthrough]];
    case Op::Store:
      if (goal_ == Goal::Values) need(value);
      [[fallthrough]];
    case Op::Load:
      return need(instruction.operands[0]);
    case Op::Check:
      if (!instruction.flags.is_ghost) need(instruction.operands[0]);
      return;
    case Op::Atomic:
    case Op::Pipe:
    case Op::AsyncCopy:
    case Op::WaitEvent:
    case Op::Assume:
      return need(value);
    case Op::Collective:
      if (instruction.as<ir::CollectiveOp>() == ir::CollectiveOp::Broadcast) need(instruction.operands[1]);
      [[fallthrough]];
    case Op::Branch:
      if (goal_ == Goal::Values) need(value);
      return;
    default:
      return;
  }
}

std::vector<ValueId> Relevance::origins_of(ValueId pointer) const {
  std::vector<ValueId> origins;
  std::vector<ValueId> seen{pointer};
  for (size_t next = 0; next < seen.size(); ++next) {
    const ir::Instruction& source = kernel_[seen[next]];
    if (source.op == Op::PointerAdd || source.op == Op::Phi || source.op == Op::Select) {
      for (const ValueId operand : source.operands) {
        const bool is_new = std::find(seen.begin(), seen.end(), operand) == seen.end();
        if (is_new && kernel_[operand].type == ir::Scalar::Pointer) seen.push_back(operand);
      }
    } else if (source.op == Op::Parameter || source.op == Op::GlobalAddress || source.op == Op::Allocate) {
      origins.push_back(seen[next]);
    } else if (source.op != Op::Constant && source.op != Op::Undefined) {
      origins.push_back(ir::kNone);
    }
  }
  return origins;
}

void Relevance::note_read(ValueId pointer) {
  for (const ValueId origin : origins_of(pointer)) {
    if (origin == ir::kNone) {
      reads_anywhere_ = true;
    } else {
      read_[origin] = true;
    }
  }
}

bool Relevance::feeds_a_load(const ir::Instruction& store) const {
  if (goal_ == Goal::Requirements || store.space == ir::Space::Global || store.space == ir::Space::Local) return false;
  const std::vector<ValueId> origins = origins_of(store.operands[0]);
  return reads_anywhere_ || std::any_of(origins.begin(), origins.end(),
                                        [&](ValueId origin) { return origin == ir::kNone || read_[origin]; });
}

// Blocks are in reverse post-order, so without loops the arms lie between the branch and the block where they meet.
bool Relevance::changes_something(ir::BlockId block) const {
  const ir::BlockId meeting = flow_.post_dominator[block];
  if (meeting == ir::kNone || meeting <= block) return true;
  for (ir::BlockId arm = block; arm <= meeting; ++arm) {
    if (flow_.loop_of[arm] != flow_.loop_of[block]) return true;
    for (const ir::BlockId successor : kernel_.blocks[arm].successors) {
      if (arm != meeting && (successor <= arm || successor > meeting)) return true;
    }
    if (arm == block) continue;
    for (const ValueId value : kernel_.blocks[arm].instructions) {
      const Op op = kernel_[value].op;
      if (op == Op::Phi && needed_[value]) return true;
      if (arm == meeting && op != Op::Phi) break;
      if (goal_ == Goal::Requirements ? needed_[value] : op >= Op::Load && !ir::is_terminator(op)) return true;
    }
  }
  return false;
}

}  // namespace clverify::checker::summary
