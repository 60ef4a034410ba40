// Random expressions at small widths, with a meaning that owes nothing to the term table.
#pragma once

#include <random>
#include <vector>

#include "smt/solver.h"

namespace clverify::smt {

// Expressions over a few variables. Each is kept as its value under every assignment.
class RandomTerms {
 public:
  using Op = ir::Op;
  using Table = std::vector<uint64_t>;

  struct Expression {
    Term term = Term::None;
    unsigned width = 0;
    Table values;
  };

  RandomTerms(unsigned seed, unsigned base_width, unsigned variable_count) : width(base_width), random_(seed) {
    size_t assignments = 1;
    std::vector<Range> ranges;
    for (unsigned i = 0; i < variable_count; ++i) {
      Range range{0, ir::mask_of(width)};
      if (below(2) == 0) range.high = below(range.high) + 1;
      if (below(4) == 0) range.low = below(range.high + 1);
      ranges.push_back(range);
      assignments *= range.high - range.low + 1;
    }
    size_t period = 1;
    for (const Range range : ranges) {
      Expression variable{terms.variable({"x", width, range}), width, Table(assignments)};
      for (size_t i = 0; i < assignments; ++i)
        variable.values[i] = range.low + i / period % (range.high - range.low + 1);
      period *= range.high - range.low + 1;
      variables.push_back(variable);
    }
    pool = variables;
  }

  // At full width there are only a few sample assignments, which favour the edges of types. Unknown functions occur
  // too.
  RandomTerms(unsigned seed, unsigned base_width) : width(base_width), wide_width(64), random_(seed) {
    function_ = terms.declare({"f", width});
    for (int i = 0; i < 4; ++i) {
      const uint64_t high = ir::mask_of(below(2) == 0 ? width : below(width) + 1);
      Expression variable{terms.variable({"x", width, {0, high}}), width, Table(4)};
      for (uint64_t& value : variable.values) value = ((uint64_t{1} << below(64)) + below(5) - 2) & high;
      variable.values[0] = random_() & high;
      variables.push_back(variable);
    }
    pool = variables;
  }

  uint64_t below(uint64_t limit) { return random_() % limit; }

  Expression constant(unsigned bits, uint64_t value) {
    return {terms.constant(bits, value), bits, Table(variables[0].values.size(), value & ir::mask_of(bits))};
  }

  Expression apply(Op op, unsigned bits, const std::vector<Expression>& operands) {
    const ir::Operation operation{op, static_cast<uint8_t>(bits), static_cast<uint8_t>(operands[0].width)};
    std::vector<Term> inputs;
    inputs.reserve(operands.size());
    for (const Expression& operand : operands) inputs.push_back(operand.term);
    Expression result{terms.apply(operation, inputs), bits, Table(operands[0].values.size())};
    for (size_t i = 0; i < result.values.size(); ++i) {
      const auto input = [&](size_t n) { return n < operands.size() ? operands[n].values[i] : 0; };
      result.values[i] = ir::evaluate(operation, input(0), input(1), input(2));
    }
    return result;
  }

  // Mostly a recent expression, so that expressions grow deep and share their parts.
  Expression pick(unsigned bits) {
    if (below(5) == 0) return constant(bits, below(2) == 0 ? below(5) - 1 : random_() >> below(64));
    for (int attempt = 0; attempt < 20; ++attempt) {
      const Expression& found =
          pool[pool.size() - 1 - below(below(2) == 0 ? std::min<size_t>(pool.size(), 4) : pool.size())];
      if (found.width == bits) return found;
    }
    return bits == 1 ? comparison() : cast(variables[below(variables.size())], bits);
  }

  Expression comparison() {
    constexpr Op kOps[] = {Op::Eq, Op::Eq, Op::ULt, Op::ULe, Op::SLt, Op::SLe};
    const unsigned bits = some_width();
    return apply(kOps[below(std::size(kOps))], 1, {pick(bits), pick(bits)});
  }

  // Adds one expression to the pool.
  Expression grow() {
    constexpr Op kCommon[] = {Op::Add, Op::Add, Op::Sub, Op::Mul, Op::And, Op::Or, Op::Xor};
    const unsigned bits = some_width();
    const uint64_t kind = below(16);
    Expression made;
    if (kind == 0 && function_) {
      made = pick(width);
      made.term = terms.call(*function_, {&made.term, 1});
      for (uint64_t& value : made.values) value = (value % 3 - 1) & ir::mask_of(width);
    } else if (kind < 6) {
      made = apply(kCommon[below(std::size(kCommon))], bits, {pick(bits), pick(bits)});
    } else if (kind < 9) {
      const auto op = static_cast<Op>(below(static_cast<uint64_t>(Op::PopCount) + 1));
      made = op >= Op::CountLeadingZeros ? apply(op, bits, {pick(bits)}) : apply(op, bits, {pick(bits), pick(bits)});
    } else if (kind < 11) {
      made = comparison();
    } else if (kind < 13) {
      made = apply(kCommon[4 + below(3)], 1, {pick(1), pick(1)});
    } else if (kind < 14) {
      const unsigned arms = below(4) == 0 ? 1 : bits;
      made = apply(Op::Select, arms, {pick(1), pick(arms), pick(arms)});
    } else {
      made = cast(pick(below(4) == 0 ? 1 : some_width()), bits);
    }
    if (!terms.constant_value(made.term)) pool.push_back(made);
    return made;
  }

  Terms terms;
  unsigned width;
  unsigned wide_width = 2 * width;
  std::vector<Expression> variables;
  std::vector<Expression> pool;

 private:
  unsigned some_width() { return below(3) == 0 ? wide_width : width; }

  Expression cast(const Expression& operand, unsigned bits) {
    if (bits <= operand.width) return apply(Op::Trunc, bits, {operand});
    return apply(below(2) == 0 ? Op::ZExt : Op::SExt, bits, {operand});
  }

  std::mt19937_64 random_;
  std::optional<Symbol> function_;
};

}  // namespace clverify::smt
