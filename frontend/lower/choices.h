// Expressions that evaluate only some of their operands: `&&`, `||` and `?:`.
#pragma once

#include "frontend/lower/operand.h"

namespace clverify::frontend {

// Ends the current block, going to `then` if the condition holds.
void branch_on(Unit& unit, const ast::Expr& condition, ir::BlockId then, ir::BlockId otherwise);

// `left` is the value of `expr.a`.
Operand lower_logical(Unit& unit, const ast::Expr& expr, const Operand& left);

// In C++ a choice between two lvalues is one too. That keeps both in memory, so it is done only if `may_be_lvalue`.
Operand lower_conditional(Unit& unit, const ast::Expr& expr, bool may_be_lvalue = false);

// An expression that a reference may bind to, or that is assigned to.
Operand lower_referenced(Unit& unit, const ast::Expr& expr);

}  // namespace clverify::frontend
