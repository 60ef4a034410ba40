// `=`, `+=` and the like, `++` and `--`.
#pragma once

#include "frontend/lower/operand.h"

namespace clverify::frontend {

Operand lower_assignment(Unit& unit, const ast::Expr& expr);
Operand lower_increment(Unit& unit, const ast::Expr& expr);

}  // namespace clverify::frontend
