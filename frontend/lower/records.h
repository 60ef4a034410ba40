// Structs, unions and enums: their tags, and their layout as on x86-64 and on OpenCL devices.
#pragma once

#include <string_view>

#include "frontend/lower/unit.h"

namespace clverify::frontend {

const ir::Type* resolve_record(Unit& unit, const ast::Specifiers& specifiers, std::string_view typedef_name);
const ir::Type* resolve_enumeration(Unit& unit, const ast::Specifiers& specifiers);

}  // namespace clverify::frontend
