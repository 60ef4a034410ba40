#include "frontend/lower/assignments.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "frontend/lower/bit_fields.h"
#include "frontend/lower/choices.h"
#include "frontend/lower/conversions.h"
#include "frontend/lower/cpp_library.h"
#include "frontend/lower/expressions.h"
#include "frontend/lower/operators.h"

namespace clverify::frontend {
namespace {

struct Update {
  Operand before;
  Operand after;
};

Operand lower_target(Unit& unit, const ast::Expr& expr) {
  Operand target = lower_referenced(unit, expr);
  if (!target.is_lvalue || target.type->kind == ir::TypeKind::Array || !target.type->is_complete ||
      target.type->kind == ir::TypeKind::Function) {
    fail(expr.range, "this cannot be assigned to");
  }
  if (target.qualifiers.is_const || target.qualifiers.space == ir::Space::Constant) {
    fail(expr.range, fmt::format("this is {}, so it cannot be assigned to",
                                 target.qualifiers.is_const ? "`const`" : "in the `__constant` address space"));
  }
  for (const uint8_t lane : target.swizzle) {
    if (std::count(target.swizzle.begin(), target.swizzle.end(), lane) > 1) {
      fail(expr.range, "this names a component twice, so it cannot be assigned to");
    }
  }
  return target;
}

Operand assign_converted(Unit& unit, const Operand& target, const Operand& operand) {
  Operand value = convert(unit, operand, target.type);
  store(unit, target, value);
  return target.bit_field != nullptr ? fit_bit_field(unit, *target.bit_field, value) : value;
}

Update update_atomic(Unit& unit, const Operand& target, Word op, const Operand& operand, SourceRange range) {
  constexpr std::pair<Word, ir::AtomicOp> kUpdates[] = {{Word::Plus, ir::AtomicOp::Add},
                                                        {Word::Minus, ir::AtomicOp::Sub},
                                                        {Word::Ampersand, ir::AtomicOp::And},
                                                        {Word::Bar, ir::AtomicOp::Or},
                                                        {Word::Caret, ir::AtomicOp::Xor}};
  for (const auto& [word, update] : kUpdates) {
    if (word != op || target.type->kind != ir::TypeKind::Integer || !is_integer(*operand.type)) continue;
    const Operand value = convert(unit, operand, target.type);
    const Operand before = scalar_value(target.type, access_atomic(unit, target, update, value.id()), range);
    return {before, convert(unit, apply_binary(unit, op, before, value, range), target.type)};
  }
  throw UnsupportedConstruct(range,
                             fmt::format("`{}=` on an atomic `{}`", spelling_of(op), ir::to_string(*target.type)));
}

Update update(Unit& unit, Operand target, Word op, const Operand& operand, SourceRange range) {
  if (target.qualifiers.is_atomic) return update_atomic(unit, target, op, operand, range);
  const Operand before = value_of(unit, target);
  target.indices.clear();  // the load has checked them
  return {before, assign_converted(unit, target, apply_binary(unit, op, before, operand, range))};
}

}  // namespace

Operand lower_assignment(Unit& unit, const ast::Expr& expr) {
  // C++ computes the right side first. C and OpenCL C leave the order open.
  std::optional<Operand> right;
  if (unit.dialect.is_cpp()) {
    right = lower_expression(unit, *expr.b);
    if (!right->type->is_aggregate()) right = value_of(unit, *right);
  }
  const Operand target = lower_target(unit, *expr.a);
  const Operand operand = right ? *right : lower_expression(unit, *expr.b);
  if (expr.op == Word::Assign) return assign_converted(unit, target, operand);
  if (is_library_type(*target.type)) return apply_library_operator(unit, expr.op, target, operand, expr.range);
  constexpr int kToOperator = static_cast<int>(Word::Star) - static_cast<int>(Word::StarAssign);
  const auto op = static_cast<Word>(static_cast<int>(expr.op) + kToOperator);
  return update(unit, target, op, value_of(unit, operand), expr.range).after;
}

Operand lower_increment(Unit& unit, const ast::Expr& expr) {
  const Operand one = constant_value(unit, unit.common.integer, 1, expr.range);
  const Word op = expr.op == Word::Increment ? Word::Plus : Word::Minus;
  const Update result = update(unit, lower_target(unit, *expr.a), op, one, expr.range);
  return expr.kind == ast::ExprKind::Postfix ? result.before : result.after;
}

}  // namespace clverify::frontend
