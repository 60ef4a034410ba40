// The summary's own algebra, against enumeration at small widths.
#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "checker/summary/floor_division.h"
#include "checker/summary/sum.h"
#include "checker/summary/trip_count.h"
#include "smt/solver.h"

namespace clverify::checker::summary {
namespace {

using ir::Op;
using smt::Term;

uint64_t value_with(const smt::Terms& terms, Term term, std::initializer_list<std::pair<Term, uint64_t>> values) {
  smt::Model model;
  for (const auto& [variable, value] : values) model.values[terms.node(variable).symbol][{}] = value;
  return model.evaluate(terms, term);
}

Term random_index(smt::Terms& terms, std::mt19937& random, Term x, Term y, int depth) {
  if (depth == 0) return std::array{x, y, terms.constant(8, random())}[random() % 3];
  const Term a = random_index(terms, random, x, y, depth - 1);
  const Term b = random_index(terms, random, x, y, depth - 1);
  if (random() % 4 == 0) return terms.resize(terms.resize(a, 3 + random() % 4), 8, random() % 2 == 0);
  return terms.binary(std::array{Op::Add, Op::Sub, Op::Mul, Op::Or}[random() % 4], a, b);
}

TEST(Summary, AddressesAndOverlapsAgreeWithTheirTerms) {
  std::mt19937 random(1);
  smt::Terms terms;
  const Term x = terms.variable({"x", 8, {0, 7}});
  const Term y = terms.variable({"y", 8, {0, 7}});
  for (int round = 0; round < 300; ++round) {
    const auto random_offset = [&] {
      const Term index = terms.resize(random_index(terms, random, x, y, 2), 64, random() % 2 == 0);
      const Term scaled = terms.mul(index, terms.constant(64, 1 + random() % 4));
      return terms.add(scaled, terms.constant(64, random() % 4));
    };
    const std::array offsets{random_offset(), random_offset()};
    const std::array<int64_t, 2> sizes{int64_t{1} << random() % 3, int64_t{1} << random() % 3};
    const Address a = address_at(terms, offsets[0]);
    const Term overlaps =
        overlap(terms, a, terms.constant(64, sizes[0]), address_at(terms, offsets[1]), terms.constant(64, sizes[1]));
    for (uint64_t both = 0; both < 64; ++both) {
      const auto value = [&](Term term) {
        return static_cast<int64_t>(value_with(terms, term, {{x, both / 8}, {y, both % 8}}));
      };
      ASSERT_EQ(value(a.offset), value(offsets[0])) << terms.to_string(offsets[0]);
      const int64_t gap = value(offsets[0]) - value(offsets[1]);
      ASSERT_EQ(value(overlaps) != 0, -sizes[0] < gap && gap < sizes[1]) << terms.to_string(overlaps);
    }
  }
}

TEST(Summary, FloorDivisionKeepsItsValue) {
  smt::Terms terms;
  const Term raw = terms.variable({"raw", 16, {0, 100}});
  const auto number = [&](int64_t value) { return terms.constant(16, value); };
  const Term x = terms.sub(raw, number(50));
  const auto spelt = [&](int64_t bias) {
    const Term below = terms.sub(number(0), terms.binary(Op::SDiv, terms.sub(number(bias), x), number(7)));
    return as_floor_division(terms, terms.slt(x, number(0)), below, terms.binary(Op::SDiv, x, number(7)));
  };
  EXPECT_FALSE(spelt(5));
  const Term quotient = spelt(6).value_or(x);
  for (int64_t value = 0; value <= 100; ++value) {
    EXPECT_EQ(ir::to_signed(value_with(terms, quotient, {{raw, value}}), 16),
              static_cast<int64_t>(smt::floor_div(value - 50, 7)));
  }
}

// for (i = first; i < limit; i = i op constant), over 6 bits, for many tests and updates.
TEST(Summary, ClosedFormsAndTripCountsAgreeWithRunningTheLoop) {
  std::mt19937 random(2);
  semantics::Context context;
  smt::Terms& terms = context.terms;
  semantics::Launch launch{std::make_shared<ir::Module>(), std::make_shared<ir::Function>()};
  const SymbolicLaunch symbolic(context, launch, open_grid(context, launch), {});
  Unknowns unknowns(symbolic);
  int bounded = 0;
  for (int round = 0; round < 600; ++round) {
    const auto input = [&] {
      const uint64_t low = random() % 60;
      return terms.variable({"input", 6, {low, low + 3}});
    };
    const Term first = input();
    const Term limit = input();
    const Term i = unknowns.variable({"i", 6});
    const Op update =
        std::array{Op::Add, Op::Add, Op::Sub, Op::Sub, Op::Mul, Op::LShr, Op::AShr, Op::SDiv, Op::Xor}[random() % 9];
    const Term mask = terms.constant(6, random() % 4 == 0 ? 15 : 63);
    const Term next = terms.both(terms.binary(update, i, terms.constant(6, 1 + random() % 4)), mask);
    const unsigned width = random() % 2 == 0 ? 6 : 8;
    std::array sides{terms.resize(i, width, random() % 2 == 0), terms.resize(limit, width, random() % 2 == 0)};
    std::shuffle(sides.begin(), sides.end(), random);
    const Op test = std::array{Op::ULt, Op::ULe, Op::SLt, Op::SLe, Op::Eq}[random() % 5];
    const Term continues = terms.binary(Op::Xor, terms.binary(test, sides[0], sides[1]), terms.truth(test == Op::Eq));
    const Recurrences loop(terms, unknowns, unknowns.variable({"k", 64}), {{0, false, true, i, first, next}},
                           {continues});
    const TripCount trips(loop, [](const std::vector<Term>&, Term) { return false; });
    bounded += trips.bound != UINT64_MAX ? 1 : 0;

    for (uint64_t choice = 0; choice < 16; ++choice) {
      uint64_t current = terms.range(first).low + choice / 4;
      const auto value = [&, start = current](Term term) {
        return value_with(terms, term, {{first, start}, {limit, terms.range(limit).low + choice % 4}, {i, current}});
      };
      for (uint64_t k = 0; k < 70; ++k, current = value(next)) {
        const Term form = loop.closed_form(loop.carried[0], terms.constant(64, k));
        ASSERT_EQ(form == Term::None ? current : value(form), current) << terms.to_string(next);
        ASSERT_LE(k, trips.bound) << terms.to_string(continues);
        ASSERT_EQ(value(trips.known_of(terms.constant(64, k))), 1U) << terms.to_string(continues);
        if (value(continues) != 0) continue;
        ASSERT_EQ(trips.last == Term::None ? k : value(trips.last), k) << terms.to_string(continues);
        break;
      }
    }
  }
  EXPECT_GT(bounded, 150);
}

}  // namespace
}  // namespace clverify::checker::summary
