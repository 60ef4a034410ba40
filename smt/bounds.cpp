// Bounds of an operation's result, from those of its operands.
//
// Three views are kept: an unsigned range, a signed range, and the bits that may be 1. Arithmetic is done on
// mathematical integers, and its result says something in a view only if it wraps the same number of times throughout.
#include "smt/bounds.h"

namespace clverify::smt {
namespace {

using ir::Op;

// The low bits of `values` as a machine integer.
Interval wrapped_interval(Interval values, unsigned width, bool is_signed) {
  const Interval type = Interval::of_type(width, is_signed);
  if (type.contains(values) || !values.is_bounded()) return intersect(type, values.is_bounded() ? values : type);
  const Integer wraps = (values.low - type.low) >> width;
  if (wraps != (values.high - type.low) >> width) return type;
  return values - Interval::point(wraps * power_of_two(width));
}

Bounds bounds_from(Interval as_unsigned, Interval as_signed, uint64_t possible_ones) {
  return {{static_cast<uint64_t>(as_unsigned.low), static_cast<uint64_t>(as_unsigned.high)},
          {static_cast<int64_t>(as_signed.low), static_cast<int64_t>(as_signed.high)},
          as_unsigned.is_point() ? static_cast<uint64_t>(as_unsigned.low)
                                 : possible_ones & ir::mask_of(bit_length(as_unsigned.high))};
}

Bounds with_ones(uint64_t possible_ones, unsigned width) {
  Bounds bounds = Bounds::wrapping({0, possible_ones & ir::mask_of(width)}, width);
  bounds.possible_ones &= possible_ones;
  return bounds;
}

Bounds with_low_zeros(unsigned count, unsigned width) { return with_ones(~ir::mask_of(count), width); }
unsigned low_zeros(const Bounds& bounds) { return std::countr_zero(bounds.possible_ones); }

Bounds ring_bounds(Op op, const Bounds& a, const Bounds& b, unsigned width) {
  Bounds result = op == Op::Mul ? with_low_zeros(low_zeros(a) + low_zeros(b), width)
                                : with_low_zeros(std::min(low_zeros(a), low_zeros(b)), width);
  if (op == Op::Add && (a.possible_ones & b.possible_ones) == 0) {
    result = with_ones(a.possible_ones | b.possible_ones, width);
  } else if (op == Op::Mul && std::has_single_bit(b.possible_ones)) {
    result = with_ones(a.possible_ones * b.possible_ones, width);
  }
  for (const bool is_signed : {false, true}) {
    const Interval x = a.interval(is_signed);
    const Interval y = b.interval(is_signed);
    const Interval exact = op == Op::Mul ? x * y : x + (op == Op::Add ? y : -y);
    result = meet(result, Bounds::wrapping(exact, width), width);
  }
  return result;
}

// Dividing by 0 gives all ones, and leaves the dividend as the remainder.
Interval division_values(Op op, const Bounds& a, const Bounds& b) {
  const bool is_signed = op == Op::SDiv || op == Op::SRem;
  const Interval x = a.interval(is_signed);
  const Interval y = b.interval(is_signed);
  if (op == Op::UDiv || op == Op::SDiv) {
    if (y.low <= 0) return {};
    return {std::min(x.low / y.low, x.low / y.high), std::max(x.high / y.low, x.high / y.high)};
  }
  const Interval toward_zero = hull(x, Interval::point(0));
  if (y.contains(0)) return toward_zero;
  const Integer largest = std::max(magnitude(y.low), magnitude(y.high)) - 1;
  return intersect(toward_zero, {-largest, largest});
}

Bounds shift_bounds(Op op, const Bounds& a, const Bounds& count, unsigned width) {
  const bool is_masked = count.as_unsigned.high >= width;
  const unsigned least = is_masked ? 0 : count.as_unsigned.low;
  const unsigned most = is_masked ? width - 1 : count.as_unsigned.high;
  if (op == Op::Shl) {
    const Interval exact = a.interval(false) * Interval{power_of_two(least), power_of_two(most)};
    return meet(Bounds::wrapping(exact, width), with_low_zeros(low_zeros(a) + least, width), width);
  }
  const Interval x = a.interval(op == Op::AShr);
  const Bounds result =
      Bounds::wrapping(hull({x.low >> least, x.high >> least}, {x.low >> most, x.high >> most}), width);
  if (op == Op::AShr || least != most) return result;
  return meet(result, with_ones(a.possible_ones >> least, width), width);
}

Interval comparison_values(Op op, const Bounds& a, const Bounds& b) {
  if (op == Op::Eq) {
    const bool has_impossible_bit = b.is_point() && (b.possible_ones & ~a.possible_ones) != 0;
    const bool are_apart = intersect(a.interval(false), b.interval(false)).is_empty() ||
                           intersect(a.interval(true), b.interval(true)).is_empty();
    return {0, has_impossible_bit || are_apart ? 0 : 1};
  }
  const Interval gap = b.interval(is_signed_ordering(op)) - a.interval(is_signed_ordering(op));
  const Integer needed = is_strict_ordering(op) ? 1 : 0;
  return {gap.low >= needed ? 1 : 0, gap.high >= needed ? 1 : 0};
}

}  // namespace

bool is_nonlinear(const Terms& terms, const Node& node) {
  const Op op = node.operation.op;
  const bool scales = (op >= Op::Mul && op <= Op::SRem) || op == Op::UMulHigh || op == Op::SMulHigh;
  return node.kind == NodeKind::Operation && scales && !terms.constant_value(node.operands[1]);
}

Bounds Bounds::wrapping(Interval values, unsigned width) {
  return bounds_from(wrapped_interval(values, width, false), wrapped_interval(values, width, true), UINT64_MAX);
}

Bounds meet(const Bounds& a, const Bounds& b, unsigned width) {
  const uint64_t ones = a.possible_ones & b.possible_ones;
  Interval as_unsigned = intersect(intersect(a.interval(false), b.interval(false)), {0, ones});
  Interval as_signed = intersect(a.interval(true), b.interval(true));
  if (as_unsigned.is_empty() || as_signed.is_empty()) return a;  // there is no value, so anything is true of it
  as_unsigned = intersect(as_unsigned, wrapped_interval(as_signed, width, false));
  if (as_unsigned.is_empty()) return a;
  as_signed = intersect(as_signed, wrapped_interval(as_unsigned, width, true));
  return as_signed.is_empty() ? a : bounds_from(as_unsigned, as_signed, ones);
}

Bounds join(const Bounds& a, const Bounds& b) {
  return bounds_from(hull(a.interval(false), b.interval(false)), hull(a.interval(true), b.interval(true)),
                     a.possible_ones | b.possible_ones);
}

Bounds bounds_of(ir::Operation operation, std::span<const Bounds> operands) {
  const unsigned width = operation.width;
  const Bounds& a = operands.front();
  const Bounds& b = operands.back();
  const auto within = [width](Interval values) { return Bounds::wrapping(values, width); };
  switch (operation.op) {
    case Op::Add:
    case Op::Sub:
    case Op::Mul:
      return ring_bounds(operation.op, a, b, width);
    case Op::UDiv:
    case Op::SDiv:
    case Op::URem:
    case Op::SRem:
      return within(division_values(operation.op, a, b));
    case Op::And:
      return meet(with_ones(a.possible_ones & b.possible_ones, width),
                  within({0, std::min(a.as_unsigned.high, b.as_unsigned.high)}), width);
    case Op::Or:
      return meet(with_ones(a.possible_ones | b.possible_ones, width),
                  within({std::max(a.as_unsigned.low, b.as_unsigned.low), ir::mask_of(width)}), width);
    case Op::Xor:
      return with_ones(a.possible_ones | b.possible_ones, width);
    case Op::Shl:
    case Op::LShr:
    case Op::AShr:
      return shift_bounds(operation.op, a, b, width);
    case Op::UMulHigh:
    case Op::SMulHigh: {
      const bool is_signed = operation.op == Op::SMulHigh;
      return within(quotients_of(a.interval(is_signed) * b.interval(is_signed), power_of_two(width)));
    }
    case Op::CountLeadingZeros:
      return within({operation.operand_width - bit_length(a.as_unsigned.high),
                     operation.operand_width - bit_length(a.as_unsigned.low)});
    case Op::CountTrailingZeros:
      return within({0, operation.operand_width});
    case Op::PopCount:
      return within({0, std::popcount(a.possible_ones)});
    case Op::Eq:
    case Op::ULt:
    case Op::ULe:
    case Op::SLt:
    case Op::SLe:
      return within(comparison_values(operation.op, a, b));
    case Op::Select:
      return join(operands[1], operands[2]);
    case Op::SExt:
      return meet(within(a.interval(true)), with_low_zeros(low_zeros(a), width), width);
    case Op::ZExt:
      return meet(within(a.interval(false)), with_ones(a.possible_ones, width), width);
    case Op::Trunc:
      return meet(meet(within(a.interval(false)), within(a.interval(true)), width), with_ones(a.possible_ones, width),
                  width);
    default:
      return within({});
  }
}

}  // namespace clverify::smt
