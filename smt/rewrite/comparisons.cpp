// Rewrites of equalities and orderings. Those that the operands' ranges decide never get here.
#include "smt/bounds.h"
#include "smt/rewrite/rewrites.h"

namespace clverify::smt {
namespace {

using ir::Op;

// x == x, x <= x  ->  true, and x < x  ->  false
Rewritten compare_with_itself(Terms& terms, const Shape& shape) {
  return shape.a == shape.b ? Rewritten(terms.truth(!is_strict_ordering(shape.op))) : std::nullopt;
}

// p == true  ->  p, and p == false  ->  !p
Rewritten equals_truth(Terms& terms, const Shape& shape) {
  if (terms.width(shape.a) != 1 || !terms.constant_value(shape.b)) return std::nullopt;
  return terms.is_true(shape.b) ? shape.a : terms.negate(shape.a);
}

// x + c == d  ->  x == d - c, and x ^ c == d  ->  x == d ^ c
Rewritten move_constant_across(Terms& terms, const Shape& shape) {
  if (!terms.constant_value(shape.b)) return std::nullopt;
  for (const Op op : {Op::Add, Op::Xor}) {
    const std::optional<Shape> left = match(terms, shape.a, op);
    if (left && terms.constant_value(left->b)) {
      return terms.eq(left->a, terms.binary(op == Op::Add ? Op::Sub : op, shape.b, left->b));
    }
  }
  return std::nullopt;
}

// x - y == 0, x ^ y == 0  ->  x == y
Rewritten difference_is_zero(Terms& terms, const Shape& shape) {
  if (terms.constant_value(shape.b) != 0U) return std::nullopt;
  for (const Op op : {Op::Sub, Op::Xor}) {
    if (const std::optional<Shape> difference = match(terms, shape.a, op)) {
      return terms.eq(difference->a, difference->b);
    }
  }
  return std::nullopt;
}

// x + z == y + z, x ^ z == y ^ z  ->  x == y
Rewritten drop_shared_operand(Terms& terms, const Shape& shape) {
  for (const Op op : {Op::Add, Op::Xor}) {
    const std::optional<Shape> left = match(terms, shape.a, op);
    const std::optional<Shape> right = match(terms, shape.b, op);
    if (!left || !right) continue;
    if (left->a == right->a) return terms.eq(left->b, right->b);
    if (left->b == right->b) return terms.eq(left->a, right->a);
  }
  return std::nullopt;
}

// x + y == x  ->  y == 0, wherever summands cancel
Rewritten equate_difference(Terms& terms, const Shape& shape) {
  const std::optional<Term> difference = cancelled_difference(terms, shape.a, shape.b);
  if (!difference) return std::nullopt;
  return terms.eq(*difference, terms.constant(terms.width(shape.a), 0));
}

// x * c == y * c  ->  x == y, if (x - y) * c is too small to wrap to 0
Rewritten drop_shared_factor(Terms& terms, const Shape& shape) {
  const std::optional<WithConstant> left = match_with_constant(terms, shape.a, Op::Mul);
  const std::optional<WithConstant> right = match_with_constant(terms, shape.b, Op::Mul);
  if (!left || !right || left->constant != right->constant || left->constant == 0) return std::nullopt;
  const Integer period = power_of_two(terms.width(shape.a) - std::countr_zero(left->constant));
  const Interval gap = interval_of(terms, left->operand, true) - interval_of(terms, right->operand, true);
  if (!Interval{1 - period, period - 1}.contains(gap)) return std::nullopt;
  return terms.eq(left->operand, right->operand);
}

// A signed ordering of x >= 0 and y >= 0  ->  an unsigned one
Rewritten order_without_signs(Terms& terms, const Shape& shape) {
  if (terms.signed_range(shape.a).low < 0 || terms.signed_range(shape.b).low < 0) return std::nullopt;
  return terms.binary(ordering(false, is_strict_ordering(shape.op)), shape.a, shape.b);
}

// ext(x) < ext(y)  ->  x < y, and likewise against a constant that the narrow type holds
Rewritten compare_narrow(Terms& terms, const Shape& shape) {
  for (const Op extension : {Op::ZExt, Op::SExt}) {
    std::optional<Shape> wide = match(terms, shape.a, extension);
    if (!wide) wide = match(terms, shape.b, extension);
    if (!wide) continue;
    const unsigned narrow = terms.width(wide->a);
    const bool is_signed = extension == Op::SExt;
    const auto is_narrow = [&](Term side) {
      if (const std::optional<Shape> other = match(terms, side, extension)) return terms.width(other->a) == narrow;
      return terms.constant_value(side) &&
             Interval::of_type(narrow, is_signed).contains(interval_of(terms, side, is_signed));
    };
    if (!is_narrow(shape.a) || !is_narrow(shape.b)) continue;
    const Op op = is_signed || shape.op == Op::Eq ? shape.op : ordering(false, is_strict_ordering(shape.op));
    return terms.binary(op, terms.resize(shape.a, narrow), terms.resize(shape.b, narrow));
  }
  return std::nullopt;
}

// (p ? c : x) == d  ->  p ? c == d : x == d, and likewise for orderings
Rewritten compare_each_arm(Terms& terms, const Shape& shape) {
  const bool is_left = terms.constant_value(shape.b).has_value();
  if (!is_left && !terms.constant_value(shape.a)) return std::nullopt;
  const std::optional<Shape> choice = match(terms, is_left ? shape.a : shape.b, Op::Select);
  if (!choice || (!terms.constant_value(choice->b) && !terms.constant_value(choice->c))) return std::nullopt;
  const auto compare = [&](Term arm) {
    return terms.binary(shape.op, is_left ? arm : shape.a, is_left ? shape.b : arm);
  };
  const Term then = compare(choice->b);
  return terms.select(choice->a, then, compare(choice->c));
}

constexpr uint64_t kComparisons = op_set(Op::Eq, Op::ULt, Op::ULe, Op::SLt, Op::SLe);

constexpr Rewrite kComparisonRewrites[] = {
    {"compare_with_itself", kComparisons, compare_with_itself},
    {"equals_truth", op_set(Op::Eq), equals_truth},
    {"move_constant_across", op_set(Op::Eq), move_constant_across},
    {"difference_is_zero", op_set(Op::Eq), difference_is_zero},
    {"drop_shared_operand", op_set(Op::Eq), drop_shared_operand},
    {"equate_difference", op_set(Op::Eq), equate_difference},
    {"drop_shared_factor", op_set(Op::Eq), drop_shared_factor},
    {"order_without_signs", op_set(Op::SLt, Op::SLe), order_without_signs},
    {"compare_narrow", kComparisons, compare_narrow},
    {"compare_each_arm", kComparisons, compare_each_arm},
};

}  // namespace

std::span<const Rewrite> comparison_rewrites() { return kComparisonRewrites; }

}  // namespace clverify::smt
