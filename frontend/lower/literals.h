// Numbers, strings, vector literals and compound literals.
#pragma once

#include "frontend/lower/operand.h"
#include "frontend/preprocess/literal.h"

namespace clverify::frontend {

// A Number, Character or String.
Operand lower_literal(Unit& unit, const ast::Expr& expr);

Operand string_lvalue(Unit& unit, StringLiteral literal, SourceRange range);

// `(float4)(a, b.xy, c)`, where one scalar fills every lane; or the same in braces, where missing lanes are zero.
Operand lower_vector_literal(Unit& unit, const ir::Type* type, ast::Exprs parts, bool is_braced, SourceRange range);

Operand lower_compound_literal(Unit& unit, QualifiedType type, const ast::Expr& braces, SourceRange range);

uint32_t add_global(Unit& unit, ir::Global global);
ir::ValueId global_address(Unit& unit, uint32_t global, SourceRange range);

}  // namespace clverify::frontend
