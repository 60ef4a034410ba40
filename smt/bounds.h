// What is known of a term's values without a solver.
#pragma once

#include <span>

#include "smt/interval.h"
#include "smt/term.h"

namespace clverify::smt {

struct Bounds {
  Range as_unsigned;
  SignedRange as_signed;
  uint64_t possible_ones = UINT64_MAX;

  // Of the low `width` bits of any number in `values`.
  static Bounds wrapping(Interval values, unsigned width);

  Interval interval(bool is_signed) const {
    return is_signed ? Interval{as_signed.low, as_signed.high} : Interval{as_unsigned.low, as_unsigned.high};
  }
  bool is_point() const { return as_unsigned.low == as_unsigned.high; }
};

// What both say, or what either says.
Bounds meet(const Bounds& a, const Bounds& b, unsigned width);
Bounds join(const Bounds& a, const Bounds& b);

Bounds bounds_of(ir::Operation operation, std::span<const Bounds> operands);

inline Interval interval_of(const Terms& terms, Term term, bool is_signed) {
  return Bounds{terms.range(term), terms.signed_range(term)}.interval(is_signed);
}

// Whether it multiplies or divides by something other than a constant.
bool is_nonlinear(const Terms& terms, const Node& node);

constexpr bool is_float_operation(ir::Op op) { return op >= ir::Op::FAdd && op <= ir::Op::Math; }
constexpr bool is_unknown_function(const Node& node) {
  return node.kind == NodeKind::Symbol || (node.kind == NodeKind::Operation && is_float_operation(node.operation.op));
}
constexpr bool is_ordering(ir::Op op) { return op >= ir::Op::ULt && op <= ir::Op::SLe; }
constexpr bool is_signed_ordering(ir::Op op) { return op == ir::Op::SLt || op == ir::Op::SLe; }
constexpr bool is_strict_ordering(ir::Op op) { return op == ir::Op::ULt || op == ir::Op::SLt; }
constexpr ir::Op ordering(bool is_signed, bool is_strict) {
  if (is_signed) return is_strict ? ir::Op::SLt : ir::Op::SLe;
  return is_strict ? ir::Op::ULt : ir::Op::ULe;
}

}  // namespace clverify::smt
