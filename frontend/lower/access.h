// Reaching into things: `*p`, `a[i]`, `s.member` and a vector's components.
#pragma once

#include <string_view>
#include <vector>

#include "frontend/lower/operand.h"

namespace clverify::frontend {

Operand dereference(Unit& unit, const Operand& operand, SourceRange range);
Operand element_of(Unit& unit, const Operand& base, const Operand& index, SourceRange range);
Operand member_of(Unit& unit, const Operand& whole, const Token& name, SourceRange range);

// The positions of the fields that lead to `name`, through anonymous members. Throws InputError if there are none.
std::vector<size_t> path_to_member(const ir::Type& record, const Token& name);

}  // namespace clverify::frontend
