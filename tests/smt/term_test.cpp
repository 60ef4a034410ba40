#include "smt/term.h"

#include <gtest/gtest.h>

#include <map>

#include "smt/bounds.h"
#include "smt/circuit.h"
#include "smt/rewrite/rewrites.h"
#include "tests/smt/random_terms.h"

namespace clverify::smt {
namespace {

using ir::Op;

RandomTerms::Table values_of(const RandomTerms& random, Term term) {
  Circuit circuit(random.terms, {&term, 1});
  RandomTerms::Table values(random.variables[0].values.size());
  for (size_t i = 0; i < values.size(); ++i) {
    circuit.run(
        [&](Circuit::Gate gate) { return random.variables[static_cast<size_t>(circuit.node(gate).symbol)].values[i]; });
    values[i] = circuit.value(circuit.roots().front());
  }
  return values;
}

TEST(Terms, KeepTheirMeaningAndStayInTheirBounds) {
  for (unsigned seed = 0; seed < 1500; ++seed) {
    RandomTerms random(seed, 3 + seed % 2, 2);
    if (seed % 5 == 0) random.wide_width = 64;
    for (int i = 0; i < 40; ++i) {
      const RandomTerms::Expression made = random.grow();
      const Terms& terms = random.terms;
      ASSERT_EQ(values_of(random, made.term), made.values) << seed << ": " << terms.to_string(made.term);
      for (const uint64_t value : made.values) {
        ASSERT_TRUE(interval_of(terms, made.term, false).contains(value) &&
                    interval_of(terms, made.term, true).contains(ir::to_signed(value, made.width)) &&
                    (value & ~terms.possible_ones(made.term)) == 0)
            << seed << ": " << terms.to_string(made.term) << " is " << value;
      }
    }
  }
}

// Each rule is offered every shape of its operations over a pool of operands. Most are near misses.
TEST(Rewrites, EachFiresAndAgreesWithEnumeration) {
  std::map<std::string_view, int> firings;
  for (unsigned seed = 0; seed < 600; ++seed) {
    RandomTerms random(seed, 3, 2);
    for (int i = 0; i < 40; ++i) random.grow();
    for (const std::span<const Rewrite> rules : all_rewrites()) {
      for (const Rewrite& rule : rules) {
        firings.try_emplace(rule.name);
        for (int attempt = 0; attempt < 24; ++attempt) {
          uint64_t ops = rule.ops;
          for (uint64_t skip = random.below(std::popcount(ops)); skip > 0; --skip) ops &= ops - 1;
          const auto op = static_cast<Op>(std::countr_zero(ops));
          const unsigned bits = std::array{1U, 3U, 6U}[random.below(3)];
          std::vector operands{random.pick(bits), random.pick(bits)};
          if (random.below(8) == 0) {
            const RandomTerms::Expression shared = random.pick(bits);
            const Op inner = std::array{Op::Add, Op::Mul, Op::And}[random.below(3)];
            for (auto& operand : operands) operand = random.apply(inner, bits, {operand, shared});
          }
          if (random.below(8) == 0 && op >= Op::Shl && op <= Op::AShr) operands[0] = random.apply(op, bits, operands);
          unsigned width = op == Op::Eq || is_ordering(op) ? 1 : bits;
          if (op == Op::Select) operands.insert(operands.begin(), random.pick(1));
          if (op > Op::Select) operands.pop_back();
          if (op == Op::ZExt || op == Op::SExt) width = 6;
          if (op == Op::Trunc) width = std::min(bits, random.below(4) == 0 ? 1U : 3U);
          const auto term = [&](size_t n) { return n < operands.size() ? operands[n].term : Term::None; };
          const Rewritten result = rule.apply(random.terms, {op, width, term(0), term(1), term(2)});
          if (!result) continue;
          ++firings[rule.name];
          ASSERT_EQ(values_of(random, *result), random.apply(op, width, operands).values) << rule.name << " " << seed;
        }
      }
    }
  }
  for (const auto& [name, count] : firings) EXPECT_GT(count, 0) << name;
}

TEST(Terms, DoesNotWrapIsExact) {
  for (const unsigned width : {4U, 32U, 64U}) {
    const uint64_t top = uint64_t{1} << (width - 1);
    const uint64_t root = uint64_t{1} << (width / 2);
    const std::vector<uint64_t> edges{0,       1,       2,   3,       root - 1,    root,
                                      top / 2, top - 1, top, top + 1, 2 * top - 2, 2 * top - 1};
    Terms terms;
    const Term x = terms.variable({"x", width});
    const Term y = terms.variable({"y", width});
    for (const Op op : {Op::Add, Op::Sub, Op::Mul, Op::Shl}) {
      for (const bool is_signed : {false, true}) {
        const Term holds = terms.does_not_wrap(op, x, y, is_signed);
        for (size_t i = 0; i < edges.size() * edges.size(); ++i) {
          const uint64_t a = edges[i / edges.size()];
          const uint64_t b = edges[i % edges.size()];
          const auto number = [&](uint64_t bits) {
            return is_signed ? Integer{ir::to_signed(bits, width)} : Integer{bits};
          };
          Integer exact = number(a) + (op == Op::Add ? number(b) : -number(b));
          if (op == Op::Mul || op == Op::Shl) {
            exact = saturating_product(number(a), op == Op::Mul ? number(b) : power_of_two(b % width));
          }
          const Model model{{{terms.node(x).symbol, {{{}, a}}}, {terms.node(y).symbol, {{{}, b}}}}};
          ASSERT_EQ(model.evaluate(terms, holds) == 1, Interval::of_type(width, is_signed).contains(exact))
              << terms.to_string(holds) << " at " << a << ", " << b;
        }
      }
    }
  }
}

TEST(Terms, SimplifyWhatSummariesRelyOn) {
  Terms terms;
  const Term i = terms.variable({"i", 32});
  const Term step = terms.variable({"step", 32});
  const Term guard = terms.variable({"guard", 1});
  const Term one = terms.constant(32, 1);
  EXPECT_EQ(terms.sub(terms.add(terms.add(i, one), step), i), terms.add(step, one));
  const Term test = terms.slt(i, step);
  EXPECT_EQ(terms.either(terms.both(guard, test), terms.both(guard, terms.negate(test))), guard);
  EXPECT_EQ(terms.range(terms.select(terms.ult(i, terms.constant(32, 9)), i, terms.constant(32, 9))).high, 9U);
}

TEST(Terms, MayBeVeryDeep) {
  Terms terms;
  const Term x = terms.variable({"x", 32});
  const Term y = terms.variable({"y", 32});
  Term deep = x;
  uint32_t expected = 5;
  for (uint32_t i = 0; i < 50'000; ++i) {
    deep = terms.add(terms.mul(deep, deep), y);
    expected = expected * expected + 3;
  }
  Substitution values{{x, terms.constant(32, 5)}, {y, terms.constant(32, 3)}};
  EXPECT_EQ(terms.constant_value(terms.substitute(deep, values)), expected);
  EXPECT_LT(terms.to_string(deep).size(), 20'000U);
  Solver solver(terms, {});
  const std::array conjuncts{terms.ult(deep, x), terms.ult(x, deep)};
  EXPECT_NE(solver.check(conjuncts).result, Satisfiability::Satisfiable);
}

}  // namespace
}  // namespace clverify::smt
