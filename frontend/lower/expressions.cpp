#include "frontend/lower/expressions.h"

#include <fmt/core.h>

#include "frontend/lower/access.h"
#include "frontend/lower/assignments.h"
#include "frontend/lower/calls.h"
#include "frontend/lower/choices.h"
#include "frontend/lower/conversions.h"
#include "frontend/lower/cpp_library.h"
#include "frontend/lower/literals.h"
#include "frontend/lower/operators.h"
#include "frontend/lower/statements.h"
#include "frontend/lower/types.h"
#include "ir/evaluate.h"
#include "models/kernel/builtins.h"

namespace clverify::frontend {
namespace {

using ast::ExprKind;

constexpr size_t kMaxExpressionDepth = 1000;

// A variable of an enclosing function: captured by a `$parfor`'s body, and of no known address in scratch code.
ir::ValueId foreign_address(Unit& unit, const Symbol& variable) {
  Body& body = *unit.body;
  if (!body.is_outlined) return body.builder.emit(ir::Op::Undefined, ir::Scalar::Pointer, {});
  for (const auto& [captured, address] : body.captures) {
    if (captured == &variable) return address;
  }
  const ir::ValueId address = body.builder.emit(ir::Op::Parameter, ir::Scalar::Pointer, {}, body.scalar_parameters++);
  return body.captures.emplace_back(&variable, address).second;
}

Operand lower_name(Unit& unit, const ast::Expr& expr) {
  const std::string_view name = expr.token->text();
  if (const Symbol* symbol = unit.symbols.find(*expr.token->name)) {
    switch (symbol->kind) {
      case Symbol::Kind::Enumerator:
        return constant_value(unit, symbol->type.type, symbol->constant.value(), expr.range);
      case Symbol::Kind::Function:
        return function_lvalue(unit, symbol->overloads.front(), expr.range);
      case Symbol::Kind::Type:
        fail(expr.range, fmt::format("`{}` is a type, not a value", name));
      default:
        return lvalue_of(unit, *symbol, expr.range);
    }
  }
  if ((name == "true" || name == "false") && (unit.dialect.is_opencl() || unit.dialect.is_cpp())) {
    return constant_value(unit, unit.common.boolean, name == "true" ? 1 : 0, expr.range);
  }
  if (name == "__func__") return string_lvalue(unit, {unit.builder().function().name}, expr.range);
  if (const std::optional<int64_t> value = unit.dialect.is_opencl() ? models::kernel_enumerator(name) : std::nullopt) {
    return constant_value(unit, unit.common.integer, static_cast<uint64_t>(*value), expr.range);
  }
  fail(expr.range, fmt::format("`{}` is not declared{}", name, missing_define_advice(name)));
}

Operand lower_size(Unit& unit, const ast::Expr& expr) {
  const QualifiedType operand = type_of(unit, *expr.a);
  if (expr.op == Word::Sizeof) {
    return scalar_value(unit.common.size, size_in_bytes(unit, *operand.type, expr.range), expr.range);
  }
  return constant_value(unit, unit.common.size, operand.required_alignment(), expr.range);
}

Operand lower_prefix(Unit& unit, const ast::Expr& expr) {
  switch (expr.op) {
    case Word::Sizeof:
    case Word::Alignof:
      return lower_size(unit, expr);
    case Word::Increment:
    case Word::Decrement:
      return lower_increment(unit, expr);
    case Word::Ampersand:
      return address_of(unit, lower_expression(unit, *expr.a), expr.range);
    case Word::Star:
      return dereference(unit, lower_expression(unit, *expr.a), expr.range);
    case Word::Spawn:
      return lower_spawn(unit, expr);
    case Word::Delete:
      return lower_delete(unit, expr);
    default:
      return apply_unary(unit, expr.op, lower_expression(unit, *expr.a), expr.range);
  }
}

// A long sum leans to the left, so it is walked with a loop.
Operand lower_binary(Unit& unit, const ast::Expr& expr) {
  boost::container::small_vector<const ast::Expr*, 8> spine;
  for (const ast::Expr* node = &expr; node->kind == ExprKind::Binary; node = node->a) spine.push_back(node);
  Operand left = lower_expression(unit, *spine.back()->a);
  for (; !spine.empty(); spine.pop_back()) {
    const ast::Expr& node = *spine.back();
    if (left.is_lvalue && !is_library_type(*left.type)) left = value_of(unit, std::move(left));
    const bool is_logical = node.op == Word::LogicalAnd || node.op == Word::LogicalOr;
    left = is_logical ? lower_logical(unit, node, left)
                      : apply_binary(unit, node.op, left, lower_expression(unit, *node.b), node.range);
  }
  return left;
}

Operand lower_cast(Unit& unit, const ast::Expr& expr, const QualifiedType& type, const ast::Expr& operand) {
  if (type.is_reference)
    return lvalue_at(address_of(unit, lower_expression(unit, operand), expr.range).id(), type, expr.range);
  if (is_vector(*type.type) && unit.dialect.is_opencl()) {
    const ast::Expr* root = &operand;
    while (root->kind == ExprKind::Member || root->kind == ExprKind::Index) root = root->a;
    if (root == &operand && root->kind == ExprKind::Paren) {
      const ast::Exprs parts = root->a->kind == ExprKind::Comma ? root->a->list : ast::Exprs(&root->a, 1);
      return lower_vector_literal(unit, type.type, parts, false, expr.range);
    }
    // In `(float4)(a, b).x` the literal is made first.
    if (root->kind == ExprKind::Paren) {
      const Operand vector = lower_cast(unit, expr, type, *operand.a);
      if (operand.kind == ExprKind::Member) return member_of(unit, vector, *operand.token, expr.range);
      return element_of(unit, vector, lower_expression(unit, *operand.b), expr.range);
    }
  }
  return cast(unit, lower_expression(unit, operand), type.type, expr.range);
}

Operand lower_generic(Unit& unit, const ast::Expr& expr) {
  const QualifiedType selector = type_of(unit, *expr.a);
  const ir::Type* type = decayed(unit, selector);
  const ast::Expr* otherwise = nullptr;
  for (const ast::Expr* association : expr.list) {
    if (association->type == nullptr) {
      otherwise = association->a;
      continue;
    }
    const ir::Type* candidate = resolve_type(unit, *association->type).type;
    const bool has_same_constness = !is_pointer(*type) || candidate->pointee.is_const == type->pointee.is_const;
    if (is_compatible(*candidate, *type) && has_same_constness) return lower_expression(unit, *association->a);
  }
  if (otherwise == nullptr) fail(expr.range, fmt::format("this `_Generic` has no case for `{}`", ir::to_string(*type)));
  return lower_expression(unit, *otherwise);
}

Operand lower_member(Unit& unit, const ast::Expr& expr) {
  const Operand whole = lower_expression(unit, *expr.a);
  return member_of(unit, expr.op == Word::Arrow ? dereference(unit, whole, expr.range) : whole, *expr.token,
                   expr.range);
}

Operand lower_index(Unit& unit, const ast::Expr& expr) {
  const Operand base = lower_expression(unit, *expr.a);
  return element_of(unit, base, lower_expression(unit, *expr.b), expr.range);
}

Operand lower_comma(Unit& unit, const ast::Expr& expr) {
  for (const ast::Expr* part : expr.list.first(expr.list.size() - 1)) lower_effects(unit, *part);
  return lower_value(unit, *expr.list.back());
}

}  // namespace

Operand lower_expression(Unit& unit, const ast::Expr& expr) {
  const Temporarily deeper(unit.expression_depth, unit.expression_depth + 1);
  if (unit.expression_depth > kMaxExpressionDepth) {
    fail(expr.range, fmt::format("this expression nests deeper than the limit of {}", kMaxExpressionDepth));
  }
  switch (expr.kind) {
    case ExprKind::Name:
      return lower_name(unit, expr);
    case ExprKind::Number:
    case ExprKind::Character:
    case ExprKind::String:
      return lower_literal(unit, expr);
    case ExprKind::Asm:
      return call_external(unit, "asm", unit.common.void_type, {}, expr.range);
    case ExprKind::BlockLiteral:
      return undefined_value(unit, unit.common.void_pointer, expr.range);
    case ExprKind::Paren:
      return lower_expression(unit, *expr.a);
    case ExprKind::Block:
      return lower_statement_expression(unit, expr);
    case ExprKind::Generic:
      return lower_generic(unit, expr);
    case ExprKind::Cast:
      return lower_cast(unit, expr, resolve_type(unit, *expr.type), *expr.a);
    case ExprKind::CompoundLiteral:
      return lower_compound_literal(unit, resolve_type(unit, *expr.type), *expr.a, expr.range);
    case ExprKind::Prefix:
      return lower_prefix(unit, expr);
    case ExprKind::Postfix:
      return lower_increment(unit, expr);
    case ExprKind::Binary:
      return lower_binary(unit, expr);
    case ExprKind::Assign:
      return lower_assignment(unit, expr);
    case ExprKind::Conditional:
      return lower_conditional(unit, expr);
    case ExprKind::Comma:
      return lower_comma(unit, expr);
    case ExprKind::Index:
      return lower_index(unit, expr);
    case ExprKind::Call:
      return lower_call(unit, expr);
    case ExprKind::Member:
      return lower_member(unit, expr);
    case ExprKind::New:
      return lower_new(unit, expr);
    default:
      fail(expr.range, "expected an expression here");
  }
}

void lower_effects(Unit& unit, const ast::Expr& expr) {
  cast(unit, lower_expression(unit, expr), unit.common.void_type, expr.range);
}

QualifiedType type_of(Unit& unit, const ast::Expr& expr) {
  if (expr.kind == ExprKind::Type) return resolve_type(unit, *expr.type);
  const Scratch scratch(unit);
  const Operand operand = lower_expression(unit, expr);
  QualifiedType type{operand.type};
  if (operand.is_lvalue) type.qualifiers = operand.qualifiers;
  return type;
}

int64_t integer_constant(Unit& unit, const ast::Expr& expr) {
  const Scratch scratch(unit);
  const std::optional<uint64_t> bits = unit.builder().constant_value(as_index(unit, lower_expression(unit, expr)));
  if (!bits) fail(expr.range, "expected a constant here");
  return static_cast<int64_t>(*bits);
}

Operand lvalue_of(Unit& unit, const Symbol& variable, SourceRange range) {
  ir::ValueId address = variable.address;
  if (variable.kind == Symbol::Kind::Global) {
    address = global_address(unit, variable.global, range);
    if (variable.type.is_reference) throw UnsupportedConstruct(range, "a reference with static storage");
  } else if (variable.owner != unit.body) {
    address = foreign_address(unit, variable);
  }
  Operand place = lvalue_at(address, variable.type, range);
  place.known_value = variable.constant;
  return place;
}

const ast::Expr& without_parentheses(const ast::Expr& expr) {
  return expr.kind == ExprKind::Paren ? without_parentheses(*expr.a) : expr;
}

}  // namespace clverify::frontend
