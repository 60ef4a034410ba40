// Type-checks an expression and emits its code, in one walk.
#pragma once

#include <optional>

#include "frontend/lower/operand.h"

namespace clverify::frontend {

Operand lower_expression(Unit& unit, const ast::Expr& expr);
inline Operand lower_value(Unit& unit, const ast::Expr& expr) { return value_of(unit, lower_expression(unit, expr)); }

// For its effects alone.
void lower_effects(Unit& unit, const ast::Expr& expr);

// The type of an expression, which is not evaluated, or of a Type node.
QualifiedType type_of(Unit& unit, const ast::Expr& expr);

// The value of an integer constant expression, sign-extended. Throws InputError if it is not one.
int64_t integer_constant(Unit& unit, const ast::Expr& expr);

Operand lvalue_of(Unit& unit, const Symbol& variable, SourceRange range);

const ast::Expr& without_parentheses(const ast::Expr& expr);

}  // namespace clverify::frontend
