// Folds one instruction: constants, and identities that hold for every value. The builder and `simplify` share it.
#pragma once

#include <array>
#include <functional>
#include <optional>

#include "ir/evaluate.h"
#include "ir/module.h"

namespace clverify::ir {

// It may add to the function's instructions, so references into them do not survive a call.
using MakeConstant = std::function<ValueId(Scalar type, uint64_t bits)>;

// The value that `instruction` always equals, if one exists. Otherwise it may have become a simpler instruction.
// `instruction` must not live inside `function`.
std::optional<ValueId> fold(const Function& function, Instruction& instruction, const MakeConstant& make_constant);

std::optional<uint64_t> constant_of(const Function& function, ValueId value);

// The result of a pure instruction, if `value_of` knows all its operands.
template <class ValueOf>
std::optional<uint64_t> evaluate_known(const Function& function, const Instruction& instruction, ValueOf value_of) {
  if (!is_pure(instruction.op)) return std::nullopt;
  std::array<uint64_t, 3> bits{};
  for (size_t index = 0; index < instruction.operands.size(); ++index) {
    const std::optional<uint64_t> value = value_of(instruction.operands[index]);
    if (!value) return std::nullopt;
    bits[index] = *value;
  }
  const Operation operation{instruction.op, static_cast<uint8_t>(width_of(instruction.type)),
                            static_cast<uint8_t>(width_of(function[instruction.operands[0]].type)),
                            static_cast<uint16_t>(instruction.immediate)};
  return evaluate(operation, bits[0], bits[1], bits[2]);
}

// `c`, if the value is "not c".
std::optional<ValueId> negated_condition(const Function& function, ValueId value);

// Where a pointer points, as far as the instruction that made it says.
Space space_of(const Function& function, ValueId pointer);

}  // namespace clverify::ir
