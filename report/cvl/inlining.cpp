// A pure value can be computed again wherever it is used: its operands dominate it, so none of them has changed since.
// Casts and addresses always are. Any other value without a name moves into its one user, within a block. A load, or a
// division that may fail, moves only past instructions without effects, and never into a place where it would be
// repeated, skipped or made a ghost.
#include "report/cvl/inlining.h"

#include <algorithm>
#include <map>

#include "ir/fold.h"

namespace clverify::report {
namespace {

using ir::Op;
using ir::ValueId;

constexpr unsigned kDeepestExpression = 6;

bool is_division(Op op) { return op >= Op::UDiv && op <= Op::SRem; }

bool only_computes(Op op) {
  return op <= Op::ImageInfo || (op >= Op::PointerAdd && op <= Op::SpaceOf) || op == Op::Other;
}

// The divisor, if the instruction is a check that it is not zero.
std::optional<ValueId> checked_divisor(const ir::Function& kernel, const ir::Instruction& check) {
  if (check.op != Op::Check || check.as<Kind>() != Kind::DivisionByZero) return std::nullopt;
  const std::optional<ValueId> is_zero = ir::negated_condition(kernel, check.operands[0]);
  if (!is_zero || kernel[*is_zero].op != Op::Eq || ir::constant_of(kernel, kernel[*is_zero].operands[1]) != 0U)
    return std::nullopt;
  return kernel[*is_zero].operands[0];
}

class InliningPlanner {
 public:
  InliningPlanner(const ir::Function& kernel, Inlining& plan)
      : kernel_(kernel), plan_(plan), values_(kernel.instructions.size()) {}

  void run() {
    for (const ir::Block& block : kernel_.blocks) {
      pair_divisions(block);
      leave_out_checks(block);
    }
    find_users();
    for (ValueId id = 0; id < values_.size(); ++id) find_height_if_cheap(id);
    for (const ir::Block& block : kernel_.blocks) {
      ValueId next_effect = block.instructions.back();
      for (auto id = block.instructions.rbegin(); id != block.instructions.rend(); ++id) {
        if (plan_.is_left_out[*id]) continue;
        place(*id, next_effect);
        const ir::Instruction& instruction = kernel_[*id];
        if (!only_computes(instruction.op) && !is_plain_load(instruction)) next_effect = *id;
      }
    }
  }

 private:
  struct Value {
    std::vector<std::pair<ValueId, size_t>> users;  // with the operand's position
    unsigned cheap_height = 0;                      // 0 unless it is written out at every use
    bool may_fail = false;
    ValueId statement = ir::kNone;  // that it is part of; none if it is part of several, or of one in another block
    unsigned depth = 0;
    bool is_sheltered = false;  // no load may move into it
  };

  static bool is_plain_load(const ir::Instruction& load) { return load.op == Op::Load && !load.flags.is_volatile; }

  // C checks each divisor, so a check that a division follows is left out, and a division without one is a ghost.
  void pair_divisions(const ir::Block& block) {
    std::map<ValueId, ValueId> checks;  // by divisor
    for (const ValueId id : block.instructions) {
      const ir::Instruction& instruction = kernel_[id];
      plan_.is_ghost[id] = instruction.flags.is_ghost && (instruction.op == Op::Load || instruction.op == Op::Store);
      if (const std::optional<ValueId> divisor = checked_divisor(kernel_, instruction)) checks[*divisor] = id;
      if (!is_division(instruction.op) || ir::constant_of(kernel_, instruction.operands[1]).value_or(0) != 0) continue;
      const auto check = checks.find(instruction.operands[1]);
      values_[id].may_fail = check != checks.end() && !instruction.flags.is_ghost;
      plan_.is_ghost[id] = !values_[id].may_fail;
      if (values_[id].may_fail) plan_.is_left_out[check->second] = true;
    }
  }

  // An image has no channel type here, and the checks that copies were waited for are added before each return anyway.
  void leave_out_checks(const ir::Block& block) {
    bool is_before_return = block.successors.empty();
    for (auto id = block.instructions.rbegin(); id != block.instructions.rend(); ++id) {
      const ir::Instruction& instruction = kernel_[*id];
      is_before_return &= instruction.op != Op::AsyncCopy;
      if (instruction.op != Op::Check) continue;
      const auto kind = instruction.as<Kind>();
      if (kind == Kind::TypeMismatch || (kind == Kind::ApiMisuse && is_before_return)) plan_.is_left_out[*id] = true;
    }
  }

  void find_users() {
    std::vector<ValueId> pending;
    std::vector<bool> is_needed(values_.size());
    for (ValueId id = 0; id < values_.size(); ++id) {
      const bool has_effect = !only_computes(kernel_[id].op) || values_[id].may_fail;
      is_needed[id] = has_effect && !plan_.is_left_out[id];
      if (is_needed[id]) pending.push_back(id);
    }
    while (!pending.empty()) {
      const ValueId user = pending.back();
      pending.pop_back();
      for (size_t position = 0; position < kernel_[user].operands.size(); ++position) {
        const ValueId operand = kernel_[user].operands[position];
        values_[operand].users.emplace_back(user, position);
        plan_.is_used[operand] = true;
        if (!is_needed[operand]) pending.push_back(operand);
        is_needed[operand] = true;
      }
    }
    for (ValueId id = 0; id < values_.size(); ++id) plan_.is_left_out[id] = !is_needed[id];
  }

  void find_height_if_cheap(ValueId id) {
    const ir::Instruction& instruction = kernel_[id];
    const auto& users = values_[id].users;
    const bool is_stride = instruction.op == Op::Mul && ir::constant_of(kernel_, instruction.operands[1]) &&
                           std::all_of(users.begin(), users.end(),
                                       [&](const auto& use) { return kernel_[use.first].op == Op::PointerAdd; });
    const bool is_cheap = is_stride || instruction.op == Op::PointerAdd || instruction.op == Op::WorkItem ||
                          (instruction.op >= Op::ZExt && instruction.op <= Op::Trunc);
    if (!is_cheap || instruction.variable != nullptr) return;
    unsigned height = 0;
    for (const ValueId operand : instruction.operands) height = std::max(height, values_[operand].cheap_height);
    if (height < kDeepestExpression) values_[id].cheap_height = height + 1;
  }

  // What the value would be, as a part of its one user.
  std::optional<Value> as_part_of_user(ValueId id) const {
    if (values_[id].users.size() != 1) return std::nullopt;
    const auto [user, position] = values_[id].users.front();
    const ir::Instruction& using_it = kernel_[user];
    const ir::BlockId block = kernel_[id].block;
    if (using_it.op == Op::Phi) {
      if (kernel_.blocks[using_it.block].predecessors[position] != block) return std::nullopt;
      return Value{.statement = kernel_.blocks[block].instructions.back(),
                   .is_sheltered = kernel_.blocks[block].successors.size() > 1};
    }
    if (using_it.block != block || values_[user].statement == ir::kNone) return std::nullopt;
    const bool is_wrapped = plan_.is_ghost[user] || using_it.op == Op::Assume;
    return Value{.statement = values_[user].statement,
                 .depth = values_[user].depth + (values_[user].cheap_height == 0 ? 1 : 0),
                 .is_sheltered = values_[user].is_sheltered || is_wrapped};
  }

  void place(ValueId id, ValueId next_effect) {
    const ir::Instruction& instruction = kernel_[id];
    Value& value = values_[id];
    value.statement = id;
    if (is_given(instruction.op) || (!only_computes(instruction.op) && !is_plain_load(instruction))) return;
    const std::optional<Value> part = as_part_of_user(id);
    if (value.cheap_height == 0) {
      if (!part || part->depth >= kDeepestExpression) return;
      if (instruction.variable != nullptr && kernel_[value.users.front().first].op != Op::Phi) return;
      const bool has_effect = instruction.op == Op::Load || value.may_fail;
      if (has_effect && (part->statement > next_effect || (part->is_sheltered && !plan_.is_ghost[id]))) return;
    }
    plan_.is_inlined[id] = true;
    value.statement = part ? part->statement : ir::kNone;
    value.depth = part ? part->depth : 0;
    value.is_sheltered = part && part->is_sheltered;
  }

  const ir::Function& kernel_;
  Inlining& plan_;
  std::vector<Value> values_;
};

}  // namespace

Inlining::Inlining(const ir::Function& kernel)
    : is_used(kernel.instructions.size()), is_inlined(is_used), is_left_out(is_used), is_ghost(is_used) {
  InliningPlanner(kernel, *this).run();
}

}  // namespace clverify::report
