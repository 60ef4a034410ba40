// Folds one instruction: constants, and identities that hold for every value. The builder and `simplify` share it.
#pragma once

#include <functional>
#include <optional>

#include "ir/module.h"

namespace clverify::ir {

// It may add to the function's instructions, so references into them do not survive a call.
using MakeConstant = std::function<ValueId(Scalar type, uint64_t bits)>;

// The value that `instruction` always equals, if one exists. Otherwise it may have become a simpler instruction.
// `instruction` must not live inside `function`.
std::optional<ValueId> fold(const Function& function, Instruction& instruction, const MakeConstant& make_constant);

std::optional<uint64_t> constant_of(const Function& function, ValueId value);

// `c`, if the value is "not c".
std::optional<ValueId> negated_condition(const Function& function, ValueId value);

// Where a pointer points, as far as the instruction that made it says.
Space space_of(const Function& function, ValueId pointer);

}  // namespace clverify::ir
