// Calls that the compiler itself must understand: GCC's `__builtin_` family, `vec_step`, `$assert` and `$assume`.
#pragma once

#include <optional>

#include "frontend/lower/operand.h"

namespace clverify::frontend {

// Nothing, if `name` is not one of them.
std::optional<Operand> lower_intrinsic(Unit& unit, const ast::Expr& call, const Token& name);

}  // namespace clverify::frontend
