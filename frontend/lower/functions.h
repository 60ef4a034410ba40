// Declarations and definitions of functions.
#pragma once

#include "frontend/lower/operand.h"

namespace clverify::frontend {

// Declares the function, and lowers its body if the declaration has one.
void lower_function(Unit& unit, const ast::Declaration& declaration, const ast::Declarator& declarator,
                    const ir::Type* type);

// Lowers the definitions in our own headers that the unit has used.
void lower_wanted_functions(Unit& unit);

// Adds a parameter to the current function, under `name` if it has one.
void receive_parameter(Unit& unit, const QualifiedType& type, const Token* name, SourceRange range);

// Ends the current block. `value` is null for `return;`, and at the end of the function.
void lower_return(Unit& unit, const ast::Expr* value, SourceRange range);

}  // namespace clverify::frontend
