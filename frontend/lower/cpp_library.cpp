#include "frontend/lower/cpp_library.h"

#include <fmt/core.h>

#include "frontend/lower/calls.h"
#include "frontend/lower/conversions.h"
#include "frontend/lower/expressions.h"
#include "frontend/lower/overloads.h"
#include "frontend/lower/types.h"

namespace clverify::frontend {
namespace {

const ir::Type* base_of(const ir::Type& type) {
  return is_library_type(type) && !type.fields.empty() && type.fields[0].name == "base" ? type.fields[0].type : nullptr;
}

std::optional<Operand> call_library(Unit& unit, const std::string& name, std::span<const Operand> arguments,
                                    SourceRange range) {
  const Symbol* symbol = unit.symbols.find(*unit.names.intern(name));
  const Overload* overload = symbol == nullptr ? nullptr : choose_overload(unit, symbol->overloads, arguments).overload;
  if (overload == nullptr) return std::nullopt;
  return emit_call(unit, function_lvalue(unit, *overload, range), arguments, range);
}

// `arguments` start with the object.
std::optional<Operand> call_method(Unit& unit, std::string_view method, std::span<const Operand> arguments,
                                   SourceRange range) {
  for (const ir::Type* type = arguments[0].type; type != nullptr; type = base_of(*type)) {
    if (auto result = call_library(unit, fmt::format("{}_{}", type->name, method), arguments, range)) return result;
  }
  return std::nullopt;
}

// In the user's terms.
std::string describe_call(std::string_view what, std::span<const Operand> arguments) {
  std::string text = fmt::format("`{}` on ({})", what, list_types(arguments));
  for (size_t at = 0; (at = text.find(kLibraryPrefix)) != std::string::npos;) {
    text.replace(at, kLibraryPrefix.size(), "std::");
  }
  return text;
}

std::string_view operator_name(Word op) {
  constexpr std::pair<Word, std::string_view> kNames[] = {
      {Word::ShiftLeft, "write"}, {Word::ShiftRight, "read"}, {Word::Plus, "add"},  {Word::PlusAssign, "append"},
      {Word::Equal, "equal"},     {Word::NotEqual, "differ"}, {Word::Less, "less"}, {Word::LeftBracket, "index"}};
  for (const auto& [word, name] : kNames) {
    if (word == op) return name;
  }
  return "other";
}

}  // namespace

bool is_or_derives_from(const ir::Type& type, const ir::Type& base) {
  return is_compatible(type, base) || (base_of(type) != nullptr && is_or_derives_from(*base_of(type), base));
}

bool converts_to_library_type(const ir::Type& from, const ir::Type& to) {
  return to.name == "__clverify_string" && is_pointer(from) && from.element->scalar == ir::Scalar::I8;
}

std::optional<Operand> convert_library_object(Unit& unit, const Operand& operand, const ir::Type* to) {
  const std::span<const Operand> argument(&operand, 1);
  if (is_library_type(*operand.type) && to->kind == ir::TypeKind::Bool) {
    return call_method(unit, "truth", argument, operand.range);
  }
  if (!is_library_type(*to)) return std::nullopt;
  if (operand.type != to) return construct(unit, to, argument, operand.range);
  // The library's own code copies its objects as the structs that they are.
  return operand.is_lvalue && !unit.body->is_library ? call_method(unit, "clone", argument, operand.range)
                                                     : std::nullopt;
}

Operand construct(Unit& unit, const ir::Type* type, std::span<const Operand> arguments, SourceRange range) {
  if (arguments.size() == 1 && (arguments[0].type == type || !is_library_type(*type))) {
    return cast(unit, arguments[0], type, range);
  }
  if (is_library_type(*type)) {
    if (std::optional<Operand> object = call_library(unit, type->name + "_new", arguments, range)) return *object;
  }
  if (!arguments.empty() || is_library_type(*type))
    refuse_real_cpp(range, describe_call(ir::to_string(*type), arguments));
  const Operand zero = temporary(unit, type, range);
  fill_with_zeros(unit, zero);
  construct_by_default(unit, zero);
  return value_of(unit, zero);
}

bool needs_construction(const ir::Type& type) {
  if (type.kind == ir::TypeKind::Array) return needs_construction(*type.element);
  return is_library_type(type) || (type.kind == ir::TypeKind::Struct &&
                                   std::any_of(type.fields.begin(), type.fields.end(),
                                               [](const auto& field) { return needs_construction(*field.type); }));
}

void construct_by_default(Unit& unit, const Operand& place) {
  const ir::Type& type = *place.type;
  if (!needs_construction(type)) return;
  if (is_library_type(type)) return store(unit, place, construct(unit, &type, {}, place.range));
  constexpr uint64_t kMaxConstructed = 256;
  if (!type.is_complete || type.count > kMaxConstructed) refuse_real_cpp(place.range, "a large array of objects");
  for (uint64_t i = 0; i < type.count; ++i) {
    construct_by_default(unit, part_of(unit, place, i * type.element->size, type.element));
  }
  for (const ir::Field& field : type.fields) construct_by_default(unit, part_of(unit, place, field.offset, field.type));
}

void destroy_object(Unit& unit, const Operand& place) { call_method(unit, "destroy", {&place, 1}, place.range); }

Operand call_library_method(Unit& unit, const ast::Expr& call, const ast::Expr& member, const Operand& object) {
  if (!object.is_lvalue && without_parentheses(*member.a).kind == ast::ExprKind::Call) {
    unit.body->temporaries.emplace_back(unit.builder().current_block(),
                                        Cleanup{Cleanup::Action::Destroy, call.range, object.type, object.id()});
  }
  std::vector<Operand> arguments = lower_arguments(unit, call.list);
  arguments.insert(arguments.begin(), object);
  if (std::optional<Operand> result = call_method(unit, member.token->text(), arguments, call.range)) return *result;
  refuse_real_cpp(call.range, describe_call(member.token->text(), arguments));
}

Operand apply_library_operator(Unit& unit, Word op, const Operand& left, const Operand& right, SourceRange range) {
  const Operand arguments[] = {left, right};
  const std::string name = fmt::format("{}operator_{}", kLibraryPrefix, operator_name(op));
  if (std::optional<Operand> result = call_library(unit, name, arguments, range)) return *result;
  refuse_real_cpp(range, describe_call(spelling_of(op), arguments));
}

Operand lower_new(Unit& unit, const ast::Expr& expr) {
  const ir::Type* type = resolve_type(unit, *expr.type).type;
  const bool is_array = type->kind == ir::TypeKind::Array;
  const ir::Type* pointer = unit.types().pointer(is_array ? type->element : type, {ir::Space::Generic});
  Operand result = call_external(unit, "malloc", pointer, {size_in_bytes(unit, *type, expr.range)}, expr.range);
  const Operand place = lvalue_at(result.id(), {type}, expr.range);
  if (expr.b != nullptr && !is_array) {
    store(unit, place, construct(unit, type, lower_arguments(unit, expr.b->list), expr.range));
    return result;
  }
  if (expr.b != nullptr) fill_with_zeros(unit, place);
  construct_by_default(unit, place);
  return result;
}

Operand lower_delete(Unit& unit, const ast::Expr& expr) {
  const Operand pointer = lower_value(unit, *expr.a);
  if (!is_pointer(*pointer.type)) fail(expr.range, "`delete` takes a pointer");
  return call_external(unit, "free", unit.common.void_type, {pointer.id()}, expr.range);
}

}  // namespace clverify::frontend
