// Statements become blocks and branches.
#pragma once

#include "frontend/lower/operand.h"

namespace clverify::frontend {

void lower_statement(Unit& unit, const ast::Statement& statement);

// GNU's `({ ...; value; })`.
Operand lower_statement_expression(Unit& unit, const ast::Expr& expr);

// Once a function's labels are all known.
void resolve_gotos(Unit& unit);

// Ends the current block with a jump to a new one, and continues there.
ir::BlockId start_block(ir::Builder& builder);

}  // namespace clverify::frontend
