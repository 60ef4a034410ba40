// What the work-items of a .cvl program can do beyond C. Each primitive is one instruction of the IR.
#pragma once

#include <optional>

#include "frontend/lower/operand.h"

namespace clverify::frontend {

// Nothing if the name is no such primitive, or the program has declared it for itself.
std::optional<Operand> lower_work_item_primitive(Unit& unit, const ast::Expr& call, const Token& name);

}  // namespace clverify::frontend
