// What C-style C++ adds to expressions: `new`, `delete`, and the few classes that our C++ headers declare.
//
// A class there is a struct named `__clverify_NAME`, whose first member is `base` if it derives from another. Its
// constructors are the overloads of `__clverify_NAME_new`, its methods are `__clverify_NAME_METHOD`, and operators are
// overloads of `__clverify_operator_...`. So the library is written in the subset of C++ that it serves.
#pragma once

#include <optional>
#include <span>

#include "frontend/lower/operand.h"

namespace clverify::frontend {

inline constexpr std::string_view kLibraryPrefix = "__clverify_";

inline bool is_library_type(const ir::Type& type) {
  return type.kind == ir::TypeKind::Struct && type.name.starts_with(kLibraryPrefix);
}

bool is_or_derives_from(const ir::Type& type, const ir::Type& base);

// Whether the conversion is implicit, as from a C string to a `std::string`.
bool converts_to_library_type(const ir::Type& from, const ir::Type& to);

// Nothing, unless a library type is on one side and code must run.
std::optional<Operand> convert_library_object(Unit& unit, const Operand& operand, const ir::Type* to);

// `T(arguments)`, for any type.
Operand construct(Unit& unit, const ir::Type* type, std::span<const Operand> arguments, SourceRange range);

// Runs the constructors of a new object that has no initialiser, and those of its members.
void construct_by_default(Unit& unit, const Operand& place);
bool needs_construction(const ir::Type& type);

void destroy_object(Unit& unit, const Operand& place);

// `object` is what stands before the dot in `member`.
Operand call_library_method(Unit& unit, const ast::Expr& call, const ast::Expr& member, const Operand& object);

Operand apply_library_operator(Unit& unit, Word op, const Operand& left, const Operand& right, SourceRange range);

Operand lower_new(Unit& unit, const ast::Expr& expr);
Operand lower_delete(Unit& unit, const ast::Expr& expr);

}  // namespace clverify::frontend
