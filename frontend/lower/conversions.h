// C's conversions between types.
#pragma once

#include "frontend/lower/operand.h"

namespace clverify::frontend {

inline bool is_integer(const ir::Type& type) {
  return type.kind == ir::TypeKind::Integer || type.kind == ir::TypeKind::Bool;
}
inline bool is_arithmetic(const ir::Type& type) { return is_integer(type) || type.kind == ir::TypeKind::Float; }
inline bool is_pointer(const ir::Type& type) { return type.kind == ir::TypeKind::Pointer; }
inline bool is_vector(const ir::Type& type) { return type.kind == ir::TypeKind::Vector; }

// Equal but for qualifiers, and for an array's missing length. All function types count as one.
bool is_compatible(const ir::Type& a, const ir::Type& b);

bool is_null_constant(Unit& unit, const Operand& value);

// As by assignment. These two take lvalues as well.
Operand convert(Unit& unit, const Operand& operand, const ir::Type* to);
Operand cast(Unit& unit, const Operand& operand, const ir::Type* to, SourceRange range);

// What is narrower than int becomes an int.
Operand promote(Unit& unit, const Operand& value);

// For an argument that no prototype speaks for: floats become doubles too.
Operand promote_argument(Unit& unit, const Operand& operand);

// The usual arithmetic conversions, for two scalars.
const ir::Type* common_type(Unit& unit, const ir::Type* a, const ir::Type* b);

// A Bool: whether a scalar is not zero.
ir::ValueId truth_of(Unit& unit, const Operand& operand);

// An I64, for an index or a length.
ir::ValueId as_index(Unit& unit, const Operand& operand);

}  // namespace clverify::frontend
