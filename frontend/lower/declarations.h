// Declarations of types and variables, at any scope.
#pragma once

#include "frontend/lower/operand.h"

namespace clverify::frontend {

void lower_declaration(Unit& unit, const ast::Declaration& declaration);

// Binds a name in the innermost scope. Throws InputError if the user has already given it a meaning there.
Symbol& declare(Unit& unit, const Token& name, Symbol symbol);

// A new automatic variable, not yet written.
Symbol& declare_local(Unit& unit, const Token& name, QualifiedType type);

// A name for storage that already exists: a reference, or an aggregate parameter.
void declare_alias(Unit& unit, const Token& name, const QualifiedType& type, ir::ValueId address);

}  // namespace clverify::frontend
