#include "checker/preconditions/expression.h"

#include <fmt/core.h>

#include <algorithm>

namespace clverify::checker::preconditions {
namespace {

using ir::Op;

struct OperatorInfo {
  std::string_view text;
  Precedence precedence;
  Op unsigned_op;
  Op signed_op;
  bool swaps_operands = false;
};

// By Operator.
constexpr OperatorInfo kOperators[] = {
    {"*", Precedence::Product, Op::Mul, Op::Mul},
    {"/", Precedence::Product, Op::UDiv, Op::SDiv},
    {"%", Precedence::Product, Op::URem, Op::SRem},
    {"+", Precedence::Sum, Op::Add, Op::Add},
    {"-", Precedence::Sum, Op::Sub, Op::Sub},
    {"<<", Precedence::Shift, Op::Shl, Op::Shl},
    {">>", Precedence::Shift, Op::LShr, Op::AShr},
    {"<=", Precedence::Ordering, Op::ULe, Op::SLe},
    {">=", Precedence::Ordering, Op::ULe, Op::SLe, true},
    {">", Precedence::Ordering, Op::ULt, Op::SLt, true},
    {"==", Precedence::Equality, Op::Eq, Op::Eq},
    {"&", Precedence::BitAnd, Op::And, Op::And},
    {"&&", Precedence::Conjunction, Op::And, Op::And},
};

std::string text_within(const Expression& expression, bool needs_parentheses) {
  return needs_parentheses ? "(" + expression.text + ")" : expression.text;
}

Expression promoted(smt::Terms& terms, Expression expression) {
  if (terms.width(expression.term) >= 32) return expression;
  expression.term = terms.resize(expression.term, 32, expression.is_signed);
  expression.is_signed = true;
  return expression;
}

}  // namespace

Expression number(smt::Terms& terms, int64_t value) {
  return {terms.constant(value >= -INT32_MAX && value <= INT32_MAX ? 32 : 64, value), std::to_string(value)};
}

Expression limit(smt::Terms& terms, int64_t value) {
  Expression result = number(terms, value);
  if (value == INT16_MAX) result.text = "SHRT_MAX";
  if (value == INT32_MAX) result.text = "INT_MAX";
  if (value == UINT32_MAX) result = {terms.constant(32, UINT32_MAX), "UINT_MAX", false};
  constexpr int64_t kLargestReadableDivisor = 1024;
  if (value > INT32_MAX / (kLargestReadableDivisor + 1) && value < INT32_MAX &&
      INT32_MAX / (INT32_MAX / value) == value) {
    result.text = fmt::format("INT_MAX / {}", INT32_MAX / value);
    result.precedence = Precedence::Product;
  }
  return result;
}

Expression combine(smt::Terms& terms, const Expression& left, Operator op, const Expression& right) {
  const OperatorInfo& info = kOperators[static_cast<size_t>(op)];
  const bool is_bitwise = info.precedence == Precedence::BitAnd || info.precedence == Precedence::Shift;
  const Precedence tightness = is_bitwise ? Precedence::Operand : info.precedence;  // few know how these bind
  const bool encloses_right =
      right.precedence < tightness || (right.precedence == tightness && !is_bitwise && op != Operator::And);
  Expression result{.text = fmt::format("{} {} {}", text_within(left, left.precedence < tightness), info.text,
                                        text_within(right, encloses_right)),
                    .precedence = info.precedence};
  if (op == Operator::And) {
    result.term = terms.both(left.term, right.term);
    return result;
  }
  const Expression a = promoted(terms, left);
  const Expression b = promoted(terms, right);
  const bool is_shift = info.precedence == Precedence::Shift;
  const unsigned width = is_shift ? terms.width(a.term) : std::max(terms.width(a.term), terms.width(b.term));
  const auto makes_unsigned = [&](const Expression& x) { return !x.is_signed && terms.width(x.term) == width; };
  result.is_signed = !makes_unsigned(a) && (is_shift || !makes_unsigned(b));
  smt::Term first = terms.resize(a.term, width, a.is_signed);
  smt::Term second = terms.resize(b.term, width, b.is_signed);
  if (info.swaps_operands) std::swap(first, second);
  result.term = terms.binary(result.is_signed ? info.signed_op : info.unsigned_op, first, second);
  return result;
}

Expression wide_product(smt::Terms& terms, int64_t scale, std::span<const Expression> factors) {
  std::vector<Expression> parts(factors.begin(), factors.end());
  const auto is_wide = [&](const Expression& part) { return terms.width(part.term) == 64; };
  std::stable_partition(parts.begin(), parts.end(), is_wide);
  if (scale != 1 || parts.empty()) parts.push_back(number(terms, scale));
  Expression product = parts.front();
  if (parts.size() > 1 && !is_wide(product)) {
    product = {terms.resize(product.term, 64, product.is_signed),
               "(long)" + text_within(product, product.precedence < Precedence::Operand)};
  }
  for (size_t i = 1; i < parts.size(); ++i) product = combine(terms, product, Operator::Times, parts[i]);
  return product;
}

}  // namespace clverify::checker::preconditions
