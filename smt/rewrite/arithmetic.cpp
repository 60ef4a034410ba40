// Rewrites of sums, products and quotients. Constants move outwards, so `x + 3` and `x + 4` share `x`.
#include <boost/container/small_vector.hpp>

#include "smt/bounds.h"
#include "smt/rewrite/rewrites.h"

namespace clverify::smt {
namespace {

using ir::Op;

// A sum of multiples of terms, modulo 2^width.
class Summands {
 public:
  explicit Summands(Terms& terms, unsigned width) : terms_(terms), width_(width) {}

  // Takes `term` apart, but looks at only so many operations. Returns whether it met a summand of an earlier call.
  bool add(Term term, uint64_t factor) {
    const size_t earlier = multiples_.size();
    bool has_met_earlier = false;
    boost::container::small_vector<Multiple, 8> pending{{term, factor}};
    for (size_t next = 0; next < pending.size(); ++next) {
      const Multiple multiple = pending[next];
      const auto known = std::find_if(multiples_.begin(), multiples_.end(),
                                      [&](const Multiple& other) { return other.term == multiple.term; });
      if (const std::optional<uint64_t> value = terms_.constant_value(multiple.term)) {
        constant_ += *value * multiple.factor;
      } else if (known != multiples_.end()) {
        known->factor += multiple.factor;
        has_met_earlier |= static_cast<size_t>(known - multiples_.begin()) < earlier;
      } else if (pending.size() >= kMaxPieces || !take_apart(multiple, pending)) {
        multiples_.push_back(multiple);
      }
    }
    return has_met_earlier;
  }

  Term total() {
    std::sort(multiples_.begin(), multiples_.end(), [](Multiple a, Multiple b) { return a.term < b.term; });
    Term added = terms_.constant(width_, 0);
    Term subtracted = added;
    for (const Multiple& multiple : multiples_) {
      const bool is_negative = ir::to_signed(multiple.factor, width_) < 0;
      const Term factor = terms_.constant(width_, is_negative ? -multiple.factor : multiple.factor);
      Term& side = is_negative ? subtracted : added;
      side = terms_.add(side, terms_.mul(multiple.term, factor));
    }
    return terms_.add(terms_.sub(added, subtracted), terms_.constant(width_, constant_));
  }

 private:
  static constexpr size_t kMaxPieces = 64;

  struct Multiple {
    Term term;
    uint64_t factor;
  };

  bool take_apart(Multiple multiple, boost::container::small_vector<Multiple, 8>& pieces) const {
    if (const std::optional<WithConstant> product = match_with_constant(terms_, multiple.term, Op::Mul)) {
      pieces.push_back({product->operand, multiple.factor * product->constant});
      return true;
    }
    for (const Op op : {Op::Add, Op::Sub}) {
      if (const std::optional<Shape> sum = match(terms_, multiple.term, op)) {
        pieces.push_back({sum->a, multiple.factor});
        pieces.push_back({sum->b, op == Op::Add ? multiple.factor : -multiple.factor});
        return true;
      }
    }
    return false;
  }

  Terms& terms_;
  unsigned width_;
  uint64_t constant_ = 0;
  boost::container::small_vector<Multiple, 8> multiples_;
};

// x + 0, x - 0, x * 1, x / 1  ->  x
Rewritten drop_neutral_number(Terms& terms, const Shape& shape) {
  const uint64_t neutral = shape.op == Op::Add || shape.op == Op::Sub ? 0 : 1;
  return terms.constant_value(shape.b) == neutral ? Rewritten(shape.a) : std::nullopt;
}

// x - c  ->  x + -c
Rewritten subtract_constant(Terms& terms, const Shape& shape) {
  const std::optional<uint64_t> value = terms.constant_value(shape.b);
  if (!value) return std::nullopt;
  return terms.add(shape.a, terms.constant(shape.width, -*value));
}

// (x + y) - x  ->  y
Rewritten cancel_summands(Terms& terms, const Shape& shape) { return cancelled_difference(terms, shape.a, shape.b); }

// (x - y) + y  ->  x
Rewritten undo_subtraction(Terms& terms, const Shape& shape) {
  for (const auto& [first, second] : {std::pair(shape.a, shape.b), std::pair(shape.b, shape.a)}) {
    const std::optional<Shape> difference = match(terms, first, Op::Sub);
    if (difference && difference->b == second) return difference->a;
  }
  return std::nullopt;
}

// (x + c) + y  ->  (x + y) + c, and likewise for the other operand and for differences
Rewritten lift_added_constant(Terms& terms, const Shape& shape) {
  if (terms.constant_value(shape.b)) return std::nullopt;
  const std::optional<WithConstant> left = match_with_constant(terms, shape.a, Op::Add);
  const std::optional<WithConstant> right = match_with_constant(terms, shape.b, Op::Add);
  if (!left && !right) return std::nullopt;
  const WithConstant x = left.value_or(WithConstant{shape.a, 0});
  const WithConstant y = right.value_or(WithConstant{shape.b, 0});
  const uint64_t constant = shape.op == Op::Add ? x.constant + y.constant : x.constant - y.constant;
  return terms.add(terms.binary(shape.op, x.operand, y.operand), terms.constant(shape.width, constant));
}

// (x op c) op d  ->  x op (c op d), for the associative operations
Rewritten merge_constants(Terms& terms, const Shape& shape) {
  const std::optional<Shape> inner = match(terms, shape.a, shape.op);
  if (!inner || !terms.constant_value(shape.b) || !terms.constant_value(inner->b)) return std::nullopt;
  return terms.binary(shape.op, inner->a, terms.binary(shape.op, inner->b, shape.b));
}

// (x + c) * d  ->  x * d + c * d
Rewritten distribute_constant(Terms& terms, const Shape& shape) {
  const std::optional<Shape> sum = match(terms, shape.a, Op::Add);
  if (!sum || !terms.constant_value(shape.b) || !terms.constant_value(sum->b)) return std::nullopt;
  return terms.add(terms.mul(sum->a, shape.b), terms.mul(sum->b, shape.b));
}

// Signed division of x >= 0 by y >= 0  ->  unsigned division
Rewritten divide_without_signs(Terms& terms, const Shape& shape) {
  if (terms.signed_range(shape.a).low < 0 || terms.signed_range(shape.b).low < 0) return std::nullopt;
  return terms.binary(shape.op == Op::SDiv ? Op::UDiv : Op::URem, shape.a, shape.b);
}

// x % y  ->  x, if x < y
Rewritten remainder_of_smaller(Terms& terms, const Shape& shape) {
  return terms.range(shape.a).high < terms.range(shape.b).low ? Rewritten(shape.a) : std::nullopt;
}

// x / 2^k  ->  x >> k, and x % 2^k  ->  x & (2^k - 1). Unsigned only: signed division rounds toward zero.
Rewritten divide_by_power_of_two(Terms& terms, const Shape& shape) {
  const std::optional<uint64_t> value = terms.constant_value(shape.b);
  if (!value || !std::has_single_bit(*value)) return std::nullopt;
  if (shape.op == Op::URem) return terms.both(shape.a, terms.constant(shape.width, *value - 1));
  return terms.binary(Op::LShr, shape.a, terms.constant(shape.width, std::countr_zero(*value)));
}

constexpr Rewrite kArithmeticRewrites[] = {
    {"drop_neutral_number", op_set(Op::Add, Op::Sub, Op::Mul, Op::UDiv, Op::SDiv), drop_neutral_number},
    {"subtract_constant", op_set(Op::Sub), subtract_constant},
    {"cancel_summands", op_set(Op::Sub), cancel_summands},
    {"undo_subtraction", op_set(Op::Add), undo_subtraction},
    {"lift_added_constant", op_set(Op::Add, Op::Sub), lift_added_constant},
    {"merge_constants", op_set(Op::Add, Op::Mul, Op::And, Op::Or, Op::Xor), merge_constants},
    {"distribute_constant", op_set(Op::Mul), distribute_constant},
    {"divide_without_signs", op_set(Op::SDiv, Op::SRem), divide_without_signs},
    {"remainder_of_smaller", op_set(Op::URem), remainder_of_smaller},
    {"divide_by_power_of_two", op_set(Op::UDiv, Op::URem), divide_by_power_of_two},
};

}  // namespace

std::optional<Term> cancelled_difference(Terms& terms, Term a, Term b) {
  if (a == b) return terms.constant(terms.width(a), 0);
  Summands difference(terms, terms.width(a));
  difference.add(b, UINT64_MAX);
  if (!difference.add(a, 1)) return std::nullopt;
  return difference.total();
}

std::span<const Rewrite> arithmetic_rewrites() { return kArithmeticRewrites; }

}  // namespace clverify::smt
