// Folding and value numbering, in one sweep over the blocks in reverse post-order.
//
// A constant branch loses an edge at once, so later phis see only the edges that can still be taken, and a chain of
// constant conditions collapses in one sweep. Only a loop's phis read values that the sweep has not reached yet; their
// operands are brought up to date at the end.
#include <algorithm>
#include <array>
#include <boost/functional/hash.hpp>
#include <numeric>
#include <unordered_map>

#include "ir/fold.h"
#include "ir/simplify/steps.h"

namespace clverify::ir {
namespace {

using ValueKey = std::array<uint64_t, 3>;

// Signedness is part of the key because it says which overflows the source meant to avoid, and
// `is_implicit` because it says which dimensions the source asks about.
ValueKey key_of(const Instruction& instruction) {
  std::array<uint64_t, 3> operands{};
  std::copy(instruction.operands.begin(), instruction.operands.end(), operands.begin());
  const uint64_t kind = static_cast<uint64_t>(instruction.op) | static_cast<uint64_t>(instruction.type) << 8U |
                        static_cast<uint64_t>(instruction.flags.is_signed) << 16U |
                        static_cast<uint64_t>(instruction.flags.is_ghost) << 17U |
                        static_cast<uint64_t>(instruction.flags.is_implicit) << 18U;
  return {kind | operands[0] << 32U, operands[1] | operands[2] << 32U, instruction.immediate};
}

// These values belong to no one variable, or `variable` says something else about them.
bool can_take_name(const Instruction& instruction) {
  return instruction.variable == nullptr && instruction.op != Op::Constant && instruction.op != Op::Allocate &&
         instruction.op != Op::GlobalAddress && instruction.op != Op::FunctionAddress;
}

class ValueSweep {
 public:
  ValueSweep(Function& function, const Dominators& dominators)
      : function_(function),
        dominators_(dominators),
        replacements_(function.instructions.size(), kNone),
        is_dead_(function.blocks.size(), false),
        make_constant_([this](Scalar type, uint64_t bits) { return constant(type, bits); }) {}

  Folding run() {
    for (BlockId block = 0; block < function_.blocks.size(); ++block) {
      const std::vector<BlockId>& predecessors = function_.blocks[block].predecessors;
      is_dead_[block] = block != 0 && std::none_of(predecessors.begin(), predecessors.end(), [&](BlockId from) {
                          return is_taken(from, block) && !dominators_.dominates(block, from);
                        });
      if (is_dead_[block]) continue;
      std::vector<ValueId>& list = function_.blocks[block].instructions;
      size_t kept = 0;
      for (const ValueId id : list) {
        if (visit(id)) list[kept++] = id;
      }
      list.resize(kept);
    }
    for (const ValueId phi : phis_) {
      for (ValueId& operand : function_.instructions[phi].operands) operand = resolve(operand);
      if (only_input(phi)) result_.left_work = true;
    }
    return result_;
  }

 private:
  bool is_taken(BlockId from, BlockId to) const { return !is_dead_[from] && has_edge(function_, from, to); }

  ValueId constant(Scalar type, uint64_t bits) {
    const auto [entry, is_new] = known_.try_emplace(key_of({.op = Op::Constant, .type = type, .immediate = bits}));
    if (is_new) {
      entry->second = add_constant(function_, type, bits);
      replacements_.push_back(entry->second);
    }
    return entry->second;
  }

  // A shared constant is its own replacement.
  ValueId resolve(ValueId value) {
    if (replacements_[value] == kNone && function_[value].op == Op::Constant) {
      const ValueId shared = constant(function_[value].type, function_[value].immediate);
      replacements_[value] = shared;
    }
    return replacements_[value] == kNone ? value : replacements_[value];
  }

  std::optional<ValueId> only_input(ValueId phi) const {
    const Instruction& instruction = function_[phi];
    const std::vector<BlockId>& predecessors = function_.blocks[instruction.block].predecessors;
    std::optional<ValueId> input;
    for (size_t position = 0; position < predecessors.size(); ++position) {
      const ValueId operand = instruction.operands[position];
      if (operand == phi || !is_taken(predecessors[position], instruction.block)) continue;
      if (input && *input != operand) return std::nullopt;
      input = operand;
    }
    return input;
  }

  // False if the instruction is no longer needed.
  bool visit(ValueId id) {
    if (function_[id].op == Op::Constant) return false;
    Instruction instruction = std::move(function_.instructions[id]);
    for (ValueId& operand : instruction.operands) operand = resolve(operand);
    std::optional<ValueId> equal = fold(function_, instruction, make_constant_);
    Instruction& folded = function_.instructions[id] = std::move(instruction);

    if (folded.op == Op::Check) return !folded.flags.is_ghost && constant_of(function_, folded.operands[0]) != 1U;
    if (folded.op == Op::Branch) fold_branch(folded);
    if (folded.op == Op::Phi) equal = visit_phi(id);
    if (!equal && is_shareable(folded.op)) equal = share(id);
    if (!equal) return true;
    replacements_[id] = *equal;
    if (can_take_name(function_[*equal])) function_.instructions[*equal].variable = folded.variable;
    return false;
  }

  std::optional<ValueId> visit_phi(ValueId id) {
    // In an irreducible cycle the one input may lie ahead, and may yet be replaced: it waits for the next sweep.
    const std::optional<ValueId> input = only_input(id);
    if (input && function_[*input].block < function_[id].block) return input;
    phis_.push_back(id);
    return std::nullopt;
  }

  std::optional<ValueId> share(ValueId id) {
    const auto [entry, is_new] = known_.try_emplace(key_of(function_[id]), id);
    if (!is_new && dominators_.dominates(function_[entry->second].block, function_[id].block)) return entry->second;
    entry->second = id;
    return std::nullopt;
  }

  void fold_branch(Instruction& branch) {
    std::vector<BlockId>& successors = function_.blocks[branch.block].successors;
    if (const std::optional<uint64_t> condition = constant_of(function_, branch.operands[0])) {
      successors = {successors[*condition != 0 ? 0 : 1]};
      branch.op = Op::Jump;
      branch.operands.clear();
      result_.removed_edges = true;
    } else if (const std::optional<ValueId> opposite = negated_condition(function_, branch.operands[0])) {
      branch.operands[0] = *opposite;
      std::swap(successors[0], successors[1]);
    }
  }

  Function& function_;
  const Dominators& dominators_;
  std::vector<ValueId> replacements_;
  std::vector<bool> is_dead_;
  MakeConstant make_constant_;
  std::unordered_map<ValueKey, ValueId, boost::hash<ValueKey>> known_;
  std::vector<ValueId> phis_;
  Folding result_;
};

// A load stays even if its value is unused, because it can race or stray.
bool has_effect(const Instruction& instruction) {
  const Op op = instruction.op;
  const bool is_ghost_load = op == Op::Load && instruction.flags.is_ghost;
  return !is_shareable(op) && !is_ghost_load && op != Op::Phi && op != Op::Undefined && op != Op::Unspecified &&
         op != Op::Allocate;
}

}  // namespace

Folding fold_values(Function& function, const Dominators& dominators) { return ValueSweep(function, dominators).run(); }

void remove_dead_values(Function& function) {
  std::vector<bool> is_live(function.instructions.size(), false);
  std::vector<ValueId> pending;
  const auto keep = [&](ValueId id) {
    if (!is_live[id]) pending.push_back(id);
    is_live[id] = true;
  };
  for (const Block& block : function.blocks) {
    for (const ValueId id : block.instructions) {
      if (has_effect(function[id])) keep(id);
    }
  }
  while (!pending.empty()) {
    const ValueId id = pending.back();
    pending.pop_back();
    for (const ValueId operand : function[id].operands) keep(operand);
  }
  for (Block& block : function.blocks) std::erase_if(block.instructions, [&](ValueId id) { return !is_live[id]; });
}

void compact(Function& function) {
  std::vector<ValueId> number(function.instructions.size(), kNone);
  std::vector<ValueId> order;
  const auto take = [&](ValueId id) {
    if (number[id] != kNone) return;
    number[id] = static_cast<ValueId>(order.size());
    order.push_back(id);
  };
  for (const Block& block : function.blocks) {
    for (const ValueId id : block.instructions) {
      for (const ValueId operand : function[id].operands) {
        if (function[operand].op == Op::Constant) take(operand);
      }
    }
  }
  std::vector<ValueId>& entry = function.blocks.front().instructions;
  entry.insert(entry.begin(), order.begin(), order.end());
  for (Block& block : function.blocks) {
    for (ValueId& id : block.instructions) {
      take(id);
      id = number[id];
    }
  }

  std::vector<Instruction> instructions;
  instructions.reserve(order.size());
  for (const ValueId id : order) {
    Instruction& instruction = instructions.emplace_back(std::move(function.instructions[id]));
    for (ValueId& operand : instruction.operands) operand = number[operand];
  }
  function.instructions = std::move(instructions);
  for (Parameter& parameter : function.parameters) {
    for (ValueId& value : parameter.values) value = number[value];
  }
}

}  // namespace clverify::ir
