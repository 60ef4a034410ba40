// Rewrites of masks, shifts and changes of width.
#include "smt/bounds.h"
#include "smt/rewrite/rewrites.h"

namespace clverify::smt {
namespace {

using ir::Op;

std::optional<Shape> match_extension(const Terms& terms, Term term) {
  const std::optional<Shape> with_zeros = match(terms, term, Op::ZExt);
  return with_zeros ? with_zeros : match(terms, term, Op::SExt);
}

// x | 0, x ^ 0, x << 0, x >> 0  ->  x
Rewritten drop_zero_operand(Terms& terms, const Shape& shape) {
  return terms.constant_value(shape.b) == 0U ? Rewritten(shape.a) : std::nullopt;
}

// x & x, x | x  ->  x, and x ^ x  ->  0
Rewritten combine_with_itself(Terms& terms, const Shape& shape) {
  if (shape.a != shape.b) return std::nullopt;
  return shape.op == Op::Xor ? terms.constant(shape.width, 0) : shape.a;
}

// x & c  ->  x, and x | c  ->  c, if c has every bit that x may have
Rewritten mask_covers_operand(Terms& terms, const Shape& shape) {
  const std::optional<uint64_t> mask = terms.constant_value(shape.b);
  if (!mask || (terms.possible_ones(shape.a) & ~*mask) != 0) return std::nullopt;
  return shape.op == Op::And ? shape.a : shape.b;
}

// (x ^ y) ^ y  ->  x
Rewritten undo_exclusive_or(Terms& terms, const Shape& shape) {
  const std::optional<Shape> inner = match(terms, std::max(shape.a, shape.b), Op::Xor);
  const Term other = std::min(shape.a, shape.b);
  if (!inner || (inner->a != other && inner->b != other)) return std::nullopt;
  return inner->a == other ? inner->b : inner->a;
}

// x << c  ->  x * 2^c
Rewritten shift_as_product(Terms& terms, const Shape& shape) {
  const std::optional<uint64_t> count = terms.constant_value(shape.b);
  if (!count) return std::nullopt;
  return terms.mul(shape.a, terms.constant(shape.width, uint64_t{1} << (*count % shape.width)));
}

// An arithmetic shift of x >= 0  ->  a logical one
Rewritten shift_without_sign(Terms& terms, const Shape& shape) {
  if (terms.signed_range(shape.a).low < 0) return std::nullopt;
  return terms.binary(Op::LShr, shape.a, shape.b);
}

// (x >> c) >> d  ->  x >> (c + d), while that is less than the width
Rewritten merge_shifts(Terms& terms, const Shape& shape) {
  const std::optional<WithConstant> inner = match_with_constant(terms, shape.a, shape.op);
  const std::optional<uint64_t> count = terms.constant_value(shape.b);
  if (!inner || !count) return std::nullopt;
  const uint64_t total = inner->constant % shape.width + *count % shape.width;
  if (total >= shape.width) return std::nullopt;
  return terms.binary(shape.op, inner->operand, terms.constant(shape.width, total));
}

// A cast to the operand's own width  ->  the operand
Rewritten keep_width(Terms& terms, const Shape& shape) {
  return terms.width(shape.a) == shape.width ? Rewritten(shape.a) : std::nullopt;
}

// sext(x)  ->  zext(x), if x >= 0
Rewritten extend_without_sign(Terms& terms, const Shape& shape) {
  if (terms.signed_range(shape.a).low < 0) return std::nullopt;
  return terms.resize(shape.a, shape.width);
}

// Two casts in one direction, or a truncation of an extension  ->  one cast
Rewritten merge_casts(Terms& terms, const Shape& shape) {
  std::optional<Shape> inner = match(terms, shape.a, shape.op);
  if (!inner && shape.op == Op::Trunc) inner = match_extension(terms, shape.a);
  if (!inner) return std::nullopt;
  return terms.resize(inner->a, shape.width, inner->op == Op::SExt);
}

// ext(trunc(x))  ->  x at the new width, if the truncation loses nothing
Rewritten undo_truncation(Terms& terms, const Shape& shape) {
  const std::optional<Shape> inner = match(terms, shape.a, Op::Trunc);
  if (!inner) return std::nullopt;
  const bool is_signed = shape.op == Op::SExt;
  if (!Interval::of_type(inner->width, is_signed).contains(interval_of(terms, inner->a, is_signed)))
    return std::nullopt;
  return terms.resize(inner->a, shape.width, is_signed);
}

// ext(x + c)  ->  ext(x) + c, if the sum does not wrap
Rewritten extend_sum(Terms& terms, const Shape& shape) {
  const std::optional<WithConstant> sum = match_with_constant(terms, shape.a, Op::Add);
  if (!sum) return std::nullopt;
  const unsigned narrow = terms.width(shape.a);
  const int64_t addend = ir::to_signed(sum->constant, narrow);
  for (const bool is_signed : {false, true}) {
    const Interval exact = interval_of(terms, sum->operand, is_signed) + Interval::point(addend);
    if (Interval::of_type(narrow, shape.op == Op::SExt).contains(exact)) {
      return terms.add(terms.resize(sum->operand, shape.width, is_signed), terms.constant(shape.width, addend));
    }
  }
  return std::nullopt;
}

// trunc(x + c)  ->  trunc(x) + c, and trunc(x + ext(y))  ->  trunc(x) + y. Likewise for -, * and bitwise operations.
Rewritten truncate_operands(Terms& terms, const Shape& shape) {
  const auto gets_simpler = [&](Term operand) {
    const std::optional<Shape> extension = match_extension(terms, operand);
    return extension && terms.width(extension->a) <= shape.width;
  };
  for (const Op op : {Op::Add, Op::Sub, Op::Mul, Op::And, Op::Or, Op::Xor}) {
    const std::optional<Shape> inner = match(terms, shape.a, op);
    if (!inner) continue;
    if (gets_simpler(inner->a) || gets_simpler(inner->b) || (op == Op::Add && terms.constant_value(inner->b))) {
      return terms.binary(op, terms.resize(inner->a, shape.width), terms.resize(inner->b, shape.width));
    }
  }
  return std::nullopt;
}

constexpr Rewrite kBitRewrites[] = {
    {"drop_zero_operand", op_set(Op::Or, Op::Xor, Op::Shl, Op::LShr, Op::AShr), drop_zero_operand},
    {"combine_with_itself", op_set(Op::And, Op::Or, Op::Xor), combine_with_itself},
    {"mask_covers_operand", op_set(Op::And, Op::Or), mask_covers_operand},
    {"undo_exclusive_or", op_set(Op::Xor), undo_exclusive_or},
    {"shift_as_product", op_set(Op::Shl), shift_as_product},
    {"shift_without_sign", op_set(Op::AShr), shift_without_sign},
    {"merge_shifts", op_set(Op::LShr, Op::AShr), merge_shifts},
    {"keep_width", op_set(Op::ZExt, Op::SExt, Op::Trunc, Op::Bitcast), keep_width},
    {"extend_without_sign", op_set(Op::SExt), extend_without_sign},
    {"merge_casts", op_set(Op::ZExt, Op::SExt, Op::Trunc), merge_casts},
    {"undo_truncation", op_set(Op::ZExt, Op::SExt), undo_truncation},
    {"extend_sum", op_set(Op::ZExt, Op::SExt), extend_sum},
    {"truncate_operands", op_set(Op::Trunc), truncate_operands},
};

}  // namespace

std::span<const Rewrite> bit_rewrites() { return kBitRewrites; }

}  // namespace clverify::smt
