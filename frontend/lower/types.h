// From specifiers and declarators to types.
#pragma once

#include <span>
#include <string_view>

#include "frontend/lower/unit.h"

namespace clverify::frontend {

// Also declares the tags and enumerators in them. `typedef_name` is what to call a struct that has no tag.
// The type is null for C++'s `auto`.
QualifiedType resolve_specifiers(Unit& unit, const ast::Specifiers& specifiers, std::string_view typedef_name = {});

QualifiedType apply_declarator(Unit& unit, QualifiedType type, const ast::Declarator& declarator);

QualifiedType resolve_type(Unit& unit, const ast::TypeName& name);

// The same, with an array or a function adjusted to a pointer.
QualifiedType resolve_parameter(Unit& unit, QualifiedType base, ast::Declarator declarator);

// The type of its value: a pointer, for an array or a function.
const ir::Type* decayed(Unit& unit, const QualifiedType& type);

const ast::Attribute* find_attribute(std::span<const ast::Attribute> attributes, std::string_view name);

// The largest alignment that the attributes ask for, or 0.
uint32_t requested_alignment(Unit& unit, std::span<const ast::Attribute> attributes);

// Whether it is a variable-length array, or leads to one.
bool has_runtime_size(const Unit& unit, const ir::Type& type);

// How deeply arrays, pointers and members nest in the type. Throws InputError past the limit.
size_t depth_of(Unit& unit, const ir::Type& type, SourceRange range);

// Throws InputError past the limit on the size of a type.
void limit_size(uint64_t bytes, SourceRange range);

}  // namespace clverify::frontend
