#include "checker/summary/floor_division.h"

#include "checker/summary/sum.h"
#include "smt/bounds.h"
#include "smt/rewrite/rewrites.h"

namespace clverify::checker::summary {

using ir::Op;
using smt::Term;

std::optional<Term> as_floor_division(smt::Terms& terms, Term condition, Term then, Term otherwise) {
  const std::optional<smt::WithConstant> plain = smt::match_with_constant(terms, otherwise, Op::SDiv);
  if (!plain) return std::nullopt;
  const unsigned width = terms.width(otherwise);
  const Term x = plain->operand;
  const Term zero = terms.constant(width, 0);
  const Term divisor = terms.constant(width, plain->constant);
  const smt::Integer d = ir::to_signed(plain->constant, width);
  const smt::Interval values = smt::interval_of(terms, x, true);
  const bool has_room =
      width > 2 && smt::Interval::of_type(width - 2, true).contains(hull(values, smt::Interval::point(d)));
  if (d < 2 || !has_room || condition != terms.slt(x, zero)) return std::nullopt;

  const std::optional<smt::Shape> negation = smt::match(terms, then, Op::Sub);
  if (!negation || negation->a != zero || terms.node(negation->b).operands.size() != 2) return std::nullopt;
  const Term mirrored = terms.node(negation->b).operands[0];
  Sum total = Sum::of(terms, mirrored, width);
  total.add(Sum::of(terms, x, width), 1, width);
  if (!total.weights.empty() || total.constant != d - 1 || negation->b != terms.binary(Op::SDiv, mirrored, divisor))
    return std::nullopt;

  const Term lift = terms.constant(width, static_cast<uint64_t>(smt::ceil_div(-values.low, d)));
  return terms.sub(terms.binary(Op::UDiv, terms.add(x, terms.mul(lift, divisor)), divisor), lift);
}

}  // namespace clverify::checker::summary
