// Each arm is lowered into a block of its own, which stays open until the type of the whole is known. An arm that a
// constant rules out is still type-checked, in a block that nothing reaches, so that the result can be a constant.
#include "frontend/lower/choices.h"

#include <fmt/core.h>

#include "frontend/lower/conversions.h"
#include "frontend/lower/cpp_library.h"
#include "frontend/lower/expressions.h"
#include "frontend/lower/operators.h"

namespace clverify::frontend {
namespace {

struct Arm {
  Operand value;
  ir::BlockId end;
};

Arm lower_arm(Unit& unit, ir::BlockId start, const ast::Expr& expr, bool keeps_lvalue = false) {
  unit.builder().move_to(start);
  Operand value = keeps_lvalue ? lower_referenced(unit, expr) : lower_value(unit, expr);
  return {std::move(value), unit.builder().current_block()};
}

// Sends both arms, which have one type, to a new block, and continues there.
Operand merge_arms(Unit& unit, const Arm& first, const Arm& second, SourceRange range) {
  ir::Builder& builder = unit.at(range);
  const ir::BlockId join = builder.add_block();
  for (const Arm* arm : {&first, &second}) {
    builder.move_to(arm->end);
    builder.jump(join);
  }
  builder.move_to(join);
  Operand result = first.value;
  result.range = range;
  result.is_reinterpreted |= second.value.is_reinterpreted;
  for (size_t i = 0; i < result.lanes.size(); ++i) {
    const ir::Scalar scalar = builder.type_of(result.lanes[i]);
    result.lanes[i] = builder.emit(ir::Op::Phi, scalar, {first.value.lanes[i], second.value.lanes[i]});
  }
  return result;
}

const ir::Type* type_of_choice(Unit& unit, const Operand& a, const Operand& b, SourceRange range) {
  if (a.type->kind == ir::TypeKind::Void || b.type->kind == ir::TypeKind::Void) return unit.common.void_type;
  if (a.type == b.type && (!is_arithmetic(*a.type) || unit.dialect.is_cpp())) return a.type;
  if (const ir::Type* type = balanced_type(unit, a.type, b.type)) return type;
  if (is_library_type(*a.type) || is_library_type(*b.type)) return is_library_type(*a.type) ? a.type : b.type;
  if (is_pointer(*a.type) && (is_integer(*b.type) || is_null_constant(unit, b))) return a.type;
  if (is_pointer(*b.type) && (is_integer(*a.type) || is_null_constant(unit, a))) return b.type;
  if (!is_pointer(*a.type) || !is_pointer(*b.type)) {
    fail(range,
         fmt::format("`?:` cannot choose between `{}` and `{}`", ir::to_string(*a.type), ir::to_string(*b.type)));
  }
  ir::Qualifiers pointee = a.type->pointee;
  pointee.is_const |= b.type->pointee.is_const;
  pointee.is_volatile |= b.type->pointee.is_volatile;
  if (pointee.space != b.type->pointee.space) pointee.space = ir::Space::Generic;
  const bool agree = is_compatible(*a.type->element, *b.type->element);
  return unit.types().pointer(agree ? a.type->element : unit.common.void_type, pointee);
}

bool is_plain_lvalue(const Operand& operand) {
  return operand.is_lvalue && !operand.known_value && operand.bit_field == nullptr && operand.indices.empty();
}

// An aggregate is copied to `shared`, so that the result has one address.
void finish_arm(Unit& unit, Arm& arm, const ir::Type* type, const std::optional<Operand>& shared) {
  unit.builder().move_to(arm.end);
  arm.value = cast(unit, arm.value, type, arm.value.range);
  if (shared) {
    store(unit, *shared, arm.value);
    arm.value = void_value(unit, arm.value.range);
  }
  arm.end = unit.builder().current_block();
}

void branch_on_operands(Unit& unit, const ast::Expr& expr, ir::BlockId then, ir::BlockId otherwise) {
  std::vector<const ast::Expr*> operands;
  const ast::Expr* first = &expr;
  for (; first->kind == ast::ExprKind::Binary && first->op == expr.op; first = first->a) operands.push_back(first->b);
  operands.push_back(first);
  const bool is_and = expr.op == Word::LogicalAnd;
  for (; operands.size() > 1; operands.pop_back()) {
    const ir::BlockId next = unit.builder().add_block();
    branch_on(unit, *operands.back(), is_and ? next : then, is_and ? otherwise : next);
    unit.builder().move_to(next);
  }
  branch_on(unit, *operands.back(), then, otherwise);
}

}  // namespace

void branch_on(Unit& unit, const ast::Expr& condition, ir::BlockId then, ir::BlockId otherwise) {
  const ast::Expr& expr = without_parentheses(condition);
  if (expr.kind == ast::ExprKind::Prefix && expr.op == Word::Not) return branch_on(unit, *expr.a, otherwise, then);
  if (expr.kind == ast::ExprKind::Binary && (expr.op == Word::LogicalAnd || expr.op == Word::LogicalOr)) {
    return branch_on_operands(unit, expr, then, otherwise);
  }
  const ir::ValueId truth = truth_of(unit, lower_expression(unit, expr));
  unit.at(expr.range).branch(truth, then, otherwise);
}

Operand lower_logical(Unit& unit, const ast::Expr& expr, const Operand& left) {
  if (is_vector(*left.type)) return apply_binary(unit, expr.op, left, lower_expression(unit, *expr.b), expr.range);
  const bool is_and = expr.op == Word::LogicalAnd;
  const ir::ValueId first = truth_of(unit, left);
  ir::Builder& builder = unit.builder();
  const ir::BlockId start = builder.current_block();
  const ir::BlockId rest = builder.add_block();
  Arm right = lower_arm(unit, rest, *expr.b);
  const std::optional<uint64_t> known = builder.constant_value(first);
  const bool is_needed = known == (is_and ? 1U : 0U);
  if (is_needed || is_vector(*right.value.type)) {
    builder.move_to(start);
    builder.jump(rest);
    builder.move_to(right.end);
    if (is_vector(*right.value.type)) return apply_binary(unit, expr.op, left, right.value, expr.range);
  }
  right.value = scalar_value(unit.common.boolean, truth_of(unit, right.value), expr.range);
  if (is_needed) return truth_value(unit, right.value.id(), expr.range);
  right.end = builder.current_block();
  if (known) builder.return_value(std::nullopt);
  builder.move_to(start);
  if (known) return truth_value(unit, first, expr.range);
  const Arm shortcut{constant_value(unit, unit.common.boolean, is_and ? 0 : 1, expr.range), builder.add_block()};
  unit.at(left.range).branch(first, is_and ? rest : shortcut.end, is_and ? shortcut.end : rest);
  return truth_value(unit, merge_arms(unit, shortcut, right, expr.range).id(), expr.range);
}

Operand lower_referenced(Unit& unit, const ast::Expr& expr) {
  const ast::Expr& bare = without_parentheses(expr);
  return bare.kind == ast::ExprKind::Conditional && unit.dialect.is_cpp() ? lower_conditional(unit, bare, true)
                                                                          : lower_expression(unit, bare);
}

Operand lower_conditional(Unit& unit, const ast::Expr& expr, bool may_be_lvalue) {
  const Operand condition = lower_value(unit, *expr.a);
  if (is_vector(*condition.type) && expr.b != nullptr) {
    const Operand then = lower_value(unit, *expr.b);
    return select_lanes(unit, condition, then, lower_value(unit, *expr.c), expr.range);
  }
  const ir::ValueId truth = truth_of(unit, condition);
  ir::Builder& builder = unit.at(expr.a->range);
  const std::optional<uint64_t> known = builder.constant_value(truth);
  const ir::BlockId then_start = builder.add_block();
  const ir::BlockId otherwise_start = builder.add_block();
  if (known) {
    builder.jump(*known != 0 ? then_start : otherwise_start);
  } else {
    builder.branch(truth, then_start, otherwise_start);
  }
  Arm then = expr.b != nullptr ? lower_arm(unit, then_start, *expr.b, may_be_lvalue) : Arm{condition, then_start};
  Arm otherwise = lower_arm(unit, otherwise_start, *expr.c, may_be_lvalue);
  if (is_plain_lvalue(then.value) && is_plain_lvalue(otherwise.value) && then.value.type == otherwise.value.type) {
    then.value.qualifiers.is_const |= otherwise.value.qualifiers.is_const;
    return merge_arms(unit, then, otherwise, expr.range);
  }
  for (Arm* arm : {&then, &otherwise}) {
    builder.move_to(arm->end);
    arm->value = value_of(unit, arm->value);
  }
  const ir::Type* type = type_of_choice(unit, then.value, otherwise.value, expr.range);
  const std::optional<Operand> shared =
      type->is_aggregate() ? std::optional(temporary(unit, type, expr.range)) : std::nullopt;
  finish_arm(unit, then, type, shared);
  finish_arm(unit, otherwise, type, shared);
  Operand result = merge_arms(unit, then, otherwise, expr.range);
  if (shared) return value_of(unit, *shared);
  return !known ? result : *known != 0 ? then.value : otherwise.value;
}

}  // namespace clverify::frontend
