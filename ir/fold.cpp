#include "ir/fold.h"

#include <utility>

#include "ir/evaluate.h"

namespace clverify::ir {
namespace {

// Larger numbers may be the addresses of objects.
constexpr uint64_t kMaxPlainAddress = UINT32_MAX;

class Folder {
 public:
  Folder(const Function& function, Instruction& instruction, const MakeConstant& make_constant)
      : function_(function), instruction_(instruction), make_constant_(make_constant) {}

  std::optional<ValueId> run() {
    const auto as_constant = [this](ValueId value) { return constant_of(function_, value); };
    if (const std::optional<uint64_t> bits = evaluate_known(function_, instruction_, as_constant)) return result(*bits);
    switch (instruction_.op) {
      case Op::Add:
      case Op::Mul:
      case Op::And:
      case Op::Or:
      case Op::Xor:
        return commutative();
      case Op::Sub:
      case Op::Shl:
      case Op::LShr:
      case Op::AShr:
        return first_if(constant(1) == 0U);
      case Op::UDiv:
      case Op::SDiv:
        return first_if(constant(1) == 1U);
      case Op::Eq:
        return equality();
      case Op::Select:
        return selection();
      case Op::Unspecified:
        return constant(0) == 1U ? std::optional(operand(1)) : std::nullopt;
      case Op::ZExt:
      case Op::SExt:
      case Op::Trunc:
      case Op::Bitcast:
        return cast();
      case Op::PointerAdd:
        return pointer_addition();
      case Op::PointerToInt:
      case Op::IntToPointer:
        return address_cast();
      default:
        return std::nullopt;
    }
  }

 private:
  ValueId operand(size_t index) const { return instruction_.operands[index]; }
  const Instruction& source(size_t index) const { return function_[operand(index)]; }
  std::optional<uint64_t> constant(size_t index) const { return constant_of(function_, operand(index)); }
  ValueId result(uint64_t bits) const { return make_constant_(instruction_.type, bits); }
  std::optional<ValueId> first_if(bool holds) const { return holds ? std::optional(operand(0)) : std::nullopt; }

  void put_constant_second() {
    if (constant(0)) std::swap(instruction_.operands[0], instruction_.operands[1]);
  }

  std::optional<ValueId> commutative() {
    put_constant_second();
    const Op op = instruction_.op;
    const std::optional<uint64_t> bits = constant(1);
    if (!bits) return first_if((op == Op::And || op == Op::Or) && operand(0) == operand(1));
    const uint64_t ones = mask_of(width_of(instruction_.type));
    const uint64_t neutral = op == Op::And ? ones : op == Op::Mul ? 1 : 0;
    if (*bits == neutral) return operand(0);
    const bool absorbs = op == Op::Or ? *bits == ones : (op == Op::And || op == Op::Mul) && *bits == 0;
    if (absorbs) return operand(1);
    if (op == Op::Xor && instruction_.type == Scalar::Bool) return negated_condition(function_, operand(0));
    return std::nullopt;
  }

  std::optional<ValueId> equality() {
    put_constant_second();
    if (constant(1) != 0U) return std::nullopt;
    if (source(0).op == Op::Allocate) return result(0);
    if (source(0).op != Op::ZExt && source(0).op != Op::SExt) return std::nullopt;

    // extend(c) == 0  ->  not c. C tests every condition in this form.
    const ValueId condition = source(0).operands[0];
    if (function_[condition].type != Scalar::Bool) return std::nullopt;
    instruction_.op = Op::Xor;
    instruction_.operands = {condition, make_constant_(Scalar::Bool, 1)};
    return commutative();
  }

  std::optional<ValueId> selection() const {
    if (const std::optional<uint64_t> condition = constant(0)) return operand(*condition != 0 ? 1 : 2);
    if (operand(1) == operand(2)) return operand(1);
    return first_if(instruction_.type == Scalar::Bool && constant(1) == 1U && constant(2) == 0U);
  }

  std::optional<ValueId> cast() {
    const Op op = instruction_.op;
    const Instruction& inner = source(0);
    if (inner.type == instruction_.type) return operand(0);
    const bool is_extension = inner.op == Op::ZExt || inner.op == Op::SExt;
    const bool undoes = (op == Op::Trunc && is_extension) || (op == Op::Bitcast && inner.op == Op::Bitcast);
    if (undoes && function_[inner.operands[0]].type == instruction_.type) return inner.operands[0];
    return std::nullopt;
  }

  // (p + a) + b  ->  p + (a + b) for constants, so that a part of a variable is one step from its Allocate.
  std::optional<ValueId> pointer_addition() {
    std::optional<uint64_t> bytes = constant(1);
    if (!bytes) return std::nullopt;
    if (const std::optional<uint64_t> address = constant(0)) return result(*address + *bytes);
    if (source(0).op == Op::PointerAdd) {
      const ValueId base = source(0).operands[0];
      if (const std::optional<uint64_t> earlier = constant_of(function_, source(0).operands[1])) {
        *bytes += *earlier;
        instruction_.operands = {base, make_constant_(Scalar::I64, *bytes)};
      }
    }
    return first_if(*bytes == 0);
  }

  std::optional<ValueId> address_cast() const {
    const std::optional<uint64_t> bits = constant(0);
    if (!bits || (instruction_.op == Op::IntToPointer && *bits > kMaxPlainAddress)) return std::nullopt;
    return result(*bits);
  }

  const Function& function_;
  Instruction& instruction_;
  const MakeConstant& make_constant_;
};

}  // namespace

std::optional<ValueId> fold(const Function& function, Instruction& instruction, const MakeConstant& make_constant) {
  return Folder(function, instruction, make_constant).run();
}

std::optional<uint64_t> constant_of(const Function& function, ValueId value) {
  const Instruction& instruction = function[value];
  return instruction.op == Op::Constant ? std::optional(instruction.immediate) : std::nullopt;
}

std::optional<ValueId> negated_condition(const Function& function, ValueId value) {
  const Instruction& instruction = function[value];
  const bool negates = instruction.op == Op::Xor && instruction.type == Scalar::Bool &&
                       constant_of(function, instruction.operands[1]) == 1U;
  return negates ? std::optional(instruction.operands[0]) : std::nullopt;
}

Space space_of(const Function& function, ValueId pointer) {
  const Instruction& instruction = function[pointer];
  const bool names_accessed_space = instruction.op == Op::Load || instruction.op == Op::Atomic;
  return names_accessed_space ? Space::Generic : instruction.space;
}

}  // namespace clverify::ir
