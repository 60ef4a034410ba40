// Function calls, as ir::Op::Call lays them out.
#pragma once

#include <span>
#include <string>

#include "frontend/lower/operand.h"

namespace clverify::frontend {

Operand lower_call(Unit& unit, const ast::Expr& expr);
Operand lower_spawn(Unit& unit, const ast::Expr& expr);

Operand function_lvalue(Unit& unit, const Overload& overload, SourceRange range);

// `callee` is a function or a pointer to one. The arguments may still be lvalues, for references to bind to.
Operand emit_call(Unit& unit, const Operand& callee, std::span<const Operand> arguments, SourceRange range,
                  ir::Op op = ir::Op::Call);

// Calls a function that the source need not have declared. `result` is a scalar or void.
Operand call_external(Unit& unit, const std::string& name, const ir::Type* result,
                      std::initializer_list<ir::ValueId> arguments, SourceRange range);

// The address for a C++ reference to hold: that of `operand`, or of a converted copy.
ir::ValueId bind_reference(Unit& unit, const Operand& operand, const QualifiedType& type);

std::vector<Operand> lower_arguments(Unit& unit, ast::Exprs arguments);

}  // namespace clverify::frontend
