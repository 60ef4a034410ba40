#include <fmt/format.h>

#include <algorithm>

#include "ir/dominators.h"
#include "ir/passes.h"
#include "support/error.h"

namespace clverify::ir {
namespace {

bool is_integer(Scalar type) { return type >= Scalar::Bool && type <= Scalar::I64; }

bool has_sound_pure_types(Op op, Scalar result, const std::vector<Scalar>& operands) {
  if (operands.empty() || operands.size() > 3) return false;
  const Scalar first = operands[0];
  const bool is_unary = operands.size() == 1;
  const bool is_pair = operands.size() == 2 && operands[1] == first;
  if (op <= Op::SMulHigh) return is_pair && is_integer(first) && result == first;
  if (op <= Op::PopCount) return is_unary && is_integer(first) && result == first;
  if (op <= Op::SLe) return is_pair && !is_float(first) && result == Scalar::Bool;
  if (op == Op::Select) return operands == std::vector{Scalar::Bool, result, result};
  if (op <= Op::Trunc) {
    return is_unary && is_integer(first) && is_integer(result) && (op == Op::Trunc ? result < first : result > first);
  }
  if (op == Op::Bitcast) return is_unary && width_of(first) == width_of(result) && is_float(first) != is_float(result);
  if (op <= Op::FLe) return is_pair && is_float(first) && result == (op <= Op::FDiv ? first : Scalar::Bool);
  if (op == Op::Math) return true;
  const bool from_float = op != Op::SIntToFloat && op != Op::UIntToFloat;
  return is_unary && is_float(first) == from_float && is_float(result) == (op <= Op::UIntToFloat);
}

bool has_sound_types(Op op, Scalar result, const std::vector<Scalar>& operands) {
  using enum Scalar;
  const auto are = [&](std::initializer_list<Scalar> types) { return operands == std::vector(types); };
  const auto start_with = [&](Scalar type) { return !operands.empty() && operands[0] == type; };
  switch (op) {
    case Op::Phi:
      return operands == std::vector(operands.size(), result);
    case Op::Unspecified:
      return operands.size() >= 3 && start_with(Bool) && operands[1] == result && operands[2] == result;
    case Op::WorkItem:
      return are({I32}) && result == I64;
    case Op::Allocate:
    case Op::IntToPointer:
      return are({I64}) && result == Pointer;
    case Op::PointerAdd:
      return are({Pointer, I64}) && result == Pointer;
    case Op::PointerToInt:
    case Op::ImageInfo:
      return are({Pointer}) && result == I64;
    case Op::Load:
      return are({Pointer}) && result > Bool;
    case Op::Store:
      return operands.size() == 2 && start_with(Pointer) && operands[1] > Bool;
    case Op::Copy:
      return are({Pointer, Pointer, I64});
    case Op::Fill:
      return are({Pointer, I8, I64});
    case Op::Atomic:
    case Op::Pipe:
    case Op::Call:
    case Op::Spawn:
      return start_with(Pointer);
    case Op::Check:
    case Op::Assume:
    case Op::Branch:
      return start_with(Bool);
    default:
      return !is_pure(op) || has_sound_pure_types(op, result, operands);
  }
}

class Validator {
 public:
  Validator(const Module& module, const Function& function) : module_(module), function_(function) {}

  void run() {
    for (BlockId block = 0; block < function_.blocks.size(); ++block) check_block(block);
    require(listed_ == function_.instructions.size(), "an instruction is in no block");
    const Dominators dominators(function_);
    for (ValueId id = 0; id < function_.instructions.size(); ++id) check_instruction(id, dominators);
  }

 private:
  void require(bool holds, std::string_view reason) const {
    if (!holds) broken_invariant(fmt::format("in `{}`, at {}: {}", function_.name, where_, reason));
  }

  bool is_listed_once(const std::vector<BlockId>& list, BlockId block) const {
    return std::count(list.begin(), list.end(), block) == 1;
  }

  void check_block(BlockId id) {
    where_ = fmt::format("block {}", id);
    const Block& block = function_.blocks[id];
    require(block.predecessors.empty() == (id == 0), "exactly the entry has no predecessor");
    require(id == 0 || block.predecessors.front() < id, "blocks are in reverse post-order");
    require(std::is_sorted(block.predecessors.begin(), block.predecessors.end()), "predecessors ascend");
    for (const BlockId from : block.predecessors) {
      require(from < function_.blocks.size() && is_listed_once(function_.blocks[from].successors, id),
              "a predecessor has one edge to it");
    }
    for (const BlockId to : block.successors) {
      require(to < function_.blocks.size() && is_listed_once(function_.blocks[to].predecessors, id),
              "a successor has one edge from it");
    }
    require(!block.instructions.empty(), "it has a terminator");
    bool allows_phi = true;
    for (const ValueId value : block.instructions) {
      require(value == listed_++ && value < function_.instructions.size(), "values are numbered in order");
      const Instruction& instruction = function_[value];
      require(instruction.block == id, "an instruction knows its block");
      require(is_terminator(instruction.op) == (value == block.instructions.back()), "one terminator comes last");
      require(instruction.op != Op::Phi || allows_phi, "phis come first");
      allows_phi = instruction.op == Op::Phi;
    }
    const Op last = function_[block.instructions.back()].op;
    require(block.successors.size() == (last == Op::Branch ? 2U
                                        : last == Op::Jump ? 1U
                                                           : 0U),
            "the terminator has its targets");
  }

  void check_instruction(ValueId id, const Dominators& dominators) {
    const Instruction& instruction = function_[id];
    const bool is_phi = instruction.op == Op::Phi;
    where_ = fmt::format("%{} ({}, line {})", id, name_of(instruction.op), instruction.range.line);
    const std::vector<BlockId>& predecessors = function_.blocks[instruction.block].predecessors;
    require(!is_phi || instruction.operands.size() == predecessors.size(), "a phi has an operand for each edge");
    std::vector<Scalar> types;
    for (const ValueId operand : instruction.operands) {
      require(operand < function_.instructions.size() && function_[operand].type != Scalar::Void,
              "operands are values");
      const BlockId use = is_phi ? predecessors[types.size()] : instruction.block;
      require(dominators.dominates(function_[operand].block, use) && (is_phi || operand < id),
              "a value is defined before its use");
      types.push_back(function_[operand].type);
    }
    require(has_sound_types(instruction.op, instruction.type, types), "the types fit the operation");
    require(instruction.op != Op::GlobalAddress || instruction.immediate < module_.globals.size(), "the global exists");
    require(instruction.op != Op::FunctionAddress || instruction.immediate < module_.functions.size(),
            "the function exists");
  }

  const Module& module_;
  const Function& function_;
  std::string where_;
  ValueId listed_ = 0;
};

}  // namespace

void validate(const Module& module, const Function& function) {
  if (function.is_defined()) Validator(module, function).run();
}

}  // namespace clverify::ir
