#include "frontend/lower/literals.h"

#include <fmt/core.h>

#include "frontend/lower/cleanups.h"
#include "frontend/lower/conversions.h"
#include "frontend/lower/expressions.h"
#include "frontend/lower/initializers.h"
#include "frontend/lower/static_values.h"

namespace clverify::frontend {
namespace {

Operand lower_number(Unit& unit, const ast::Expr& expr) {
  NumberLiteral number = read_number(*expr.token);
  if (!number.is_float) {
    const bool is_int = number.width == 32 && number.is_signed;
    const ir::Type* type = is_int ? unit.common.integer : unit.types().integer(number.width, number.is_signed);
    return constant_value(unit, type, number.bits, expr.range);
  }
  if (number.width == 64 && unit.program.session.options.has_single_precision_constants) number.width = 32;
  const ir::Type* type = unit.types().floating(number.width);
  return scalar_value(type, unit.builder().float_constant(type->scalar, number.value), expr.range);
}

// What reports call a string: its start, as written.
std::string label_of_string(std::string_view bytes) {
  constexpr size_t kMaxLength = 24;
  size_t length = 0;
  while (length < std::min(bytes.size(), kMaxLength) && bytes[length] >= ' ' && bytes[length] <= '~') ++length;
  return fmt::format("\"{}{}\"", bytes.substr(0, length), length < bytes.size() ? "..." : "");
}

}  // namespace

Operand lower_literal(Unit& unit, const ast::Expr& expr) {
  if (expr.kind == ast::ExprKind::Number) return lower_number(unit, expr);
  if (expr.kind == ast::ExprKind::String) return string_lvalue(unit, read_string({expr.token, expr.count}), expr.range);
  const int32_t value = read_character(*expr.token);
  const bool is_char = unit.dialect.is_cpp() && value == static_cast<int8_t>(value);
  return constant_value(unit, is_char ? unit.common.character : unit.common.integer, static_cast<uint64_t>(value),
                        expr.range);
}

Operand string_lvalue(Unit& unit, StringLiteral literal, SourceRange range) {
  const ir::Type* element = literal.element_size == 1 ? unit.common.character : unit.common.integer;
  const ir::Type* type = unit.types().array(element, literal.bytes.size() / literal.element_size + 1);
  const ir::Space space = unit.dialect.is_opencl() ? ir::Space::Constant : ir::Space::Generic;
  const uint32_t global = add_global(unit, {.variable = {label_of_string(literal.bytes), type, range},
                                            .space = space,
                                            .is_constant = true,
                                            .bytes = std::move(literal.bytes),
                                            .pieces = std::move(literal.pieces)});
  return lvalue_at(global_address(unit, global, range), {type, {space}}, range);
}

Operand lower_vector_literal(Unit& unit, const ir::Type* type, ast::Exprs parts, bool is_braced, SourceRange range) {
  Operand vector{{type, {}}, range};
  for (const ast::Expr* part : parts) {
    const Operand value = lower_value(unit, *part);
    if (parts.size() == 1 && !is_braced) return cast(unit, value, type, range);
    const Operand lanes = convert(unit, value, unit.types().vector(type->element, value.type->lanes()));
    vector.lanes.insert(vector.lanes.end(), lanes.lanes.begin(), lanes.lanes.end());
  }
  if (vector.lanes.size() > type->count || (vector.lanes.size() < type->count && !is_braced)) {
    fail(range, fmt::format("`{}` has {} components, but this literal gives {}", ir::to_string(*type), type->count,
                            vector.lanes.size()));
  }
  vector.lanes.resize(type->count, unit.builder().constant(type->scalar, 0));
  return vector;
}

Operand lower_compound_literal(Unit& unit, QualifiedType type, const ast::Expr& braces, SourceRange range) {
  const Initializer initializer = lower_initializer(unit, type.type, braces);
  type.type = initializer.type;
  if (!unit.is_at_file_scope() || !unit.body->is_scratch || !type.type->is_aggregate()) {
    Operand place = temporary(unit, type.type, range);
    if (!unit.body->is_scratch) limit_to_block(unit, place.id(), range);
    initialize(unit, place, initializer);
    // Inside a static initialiser, a load would hide that a scalar or a vector is constant.
    return unit.body->is_scratch && initializer.parts.size() == 1 && !type.type->is_aggregate()
               ? initializer.parts[0].value
               : place;
  }
  if (unit.dialect.is_opencl()) type.qualifiers.space = ir::Space::Constant;
  ir::Global global{.variable = {"(compound literal)", type.type, range}, .space = type.qualifiers.space};
  if (!evaluate_statically(unit, initializer, global)) fail(range, "outside a function, this must be constant");
  return lvalue_at(global_address(unit, add_global(unit, std::move(global)), range), type, range);
}

uint32_t add_global(Unit& unit, ir::Global global) {
  unit.module().globals.push_back(std::move(global));
  unit.program.has_initializer.push_back(false);
  return static_cast<uint32_t>(unit.module().globals.size() - 1);
}

ir::ValueId global_address(Unit& unit, uint32_t global, SourceRange range) {
  return unit.at(range).emit({.op = ir::Op::GlobalAddress,
                              .type = ir::Scalar::Pointer,
                              .space = unit.module().globals[global].space,
                              .immediate = global});
}

}  // namespace clverify::frontend
