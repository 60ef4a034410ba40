#include "smt/solver.h"

#include <gtest/gtest.h>

#include "smt/integer/search.h"
#include "smt/trial.h"
#include "smt/z3/rungs.h"
#include "tests/smt/random_terms.h"

namespace clverify::smt {
namespace {

using Rung = std::function<Answer(Terms& terms, const std::vector<Term>& conjuncts)>;

// Questions are narrowed until they have few models or none, since those are the ones that a slip gets wrong.
// Returns the share that the rung decided.
double check_against_enumeration(unsigned question_count, const Rung& rung) {
  unsigned decided = 0;
  for (unsigned seed = 0; seed < question_count; ++seed) {
    RandomTerms random(seed, 3 + seed % 3, seed % 3 == 2 ? 2 : 3);
    if (seed % 7 == 0) random.wide_width = 64;
    for (unsigned i = 0; i < 4 + seed % 20; ++i) random.grow();
    std::vector<Term> conjuncts;
    RandomTerms::Table is_model(random.variables[0].values.size(), 1);
    size_t models = is_model.size();
    for (int attempt = 0; attempt < 30 && models > seed % 2 * 2; ++attempt) {
      const RandomTerms::Expression next = random.below(2) == 0 ? random.comparison() : random.pick(1);
      RandomTerms::Table narrowed = is_model;
      for (size_t i = 0; i < narrowed.size(); ++i) narrowed[i] &= next.values[i];
      const size_t left = std::count(narrowed.begin(), narrowed.end(), 1);
      if (random.terms.constant_value(next.term) || (left == 0 && (seed % 2 == 1 || attempt < 4))) continue;
      conjuncts.push_back(next.term);
      is_model = narrowed;
      models = left;
    }
    const Answer answer = rung(random.terms, conjuncts);
    if (answer.result == Satisfiability::Unknown) continue;
    ++decided;
    std::string question = "seed " + std::to_string(seed);
    for (const Term conjunct : conjuncts) question += "\n" + random.terms.to_string(conjunct);
    EXPECT_EQ(answer.result == Satisfiability::Satisfiable, models > 0) << question;
    if (answer.result != Satisfiability::Satisfiable) continue;
    for (const Term conjunct : conjuncts) EXPECT_EQ(answer.model.evaluate(random.terms, conjunct), 1U) << question;
    for (const RandomTerms::Expression& variable : random.variables) {
      const uint64_t value = answer.model.evaluate(random.terms, variable.term);
      EXPECT_GT(std::count(variable.values.begin(), variable.values.end(), value), 0) << question;
    }
  }
  return static_cast<double>(decided) / question_count;
}

Rung on_translation(const std::function<Answer(Translation&)>& decide) {
  return [decide](Terms& terms, const std::vector<Term>& conjuncts) {
    Circuit circuit(terms, conjuncts);
    Work work(100'000, {});
    try {
      Translation translation(terms, circuit, work);
      return decide(translation);
    } catch (const TooHard&) {
      return Answer();
    }
  };
}

TEST(Rungs, IntegerSearchAgreesWithEnumeration) {
  for (const Strategy strategy : {Strategy::Reason, Strategy::Guess}) {
    const auto search = [&](Translation& translation) { return search_cases(translation, strategy); };
    EXPECT_GT(check_against_enumeration(4000, on_translation(search)), 0.98);
  }
}

// Each conjunct is made true for one assignment, so no question may be refuted.
TEST(Rungs, IntegerSearchKeepsPlantedModelsAtFullWidth) {
  constexpr unsigned kQuestions = 3000;
  unsigned found = 0;
  for (unsigned seed = 0; seed < kQuestions; ++seed) {
    RandomTerms random(seed, seed % 4 == 0 ? 64 : 32);
    for (unsigned i = 0; i < 4 + seed % 12; ++i) random.grow();
    Terms& terms = random.terms;
    const size_t planted = random.below(4);
    std::vector<Term> conjuncts;
    for (int i = 0; i < 5; ++i) {
      const RandomTerms::Expression next = i % 2 == 0 ? random.comparison() : random.grow();
      conjuncts.push_back(terms.eq(next.term, terms.constant(next.width, next.values[planted])));
    }
    Circuit circuit(terms, conjuncts);
    Work work(5'000, {});
    try {
      Translation translation(terms, circuit, work);
      const Satisfiability result = search_cases(translation, Strategy::Reason).result;
      ASSERT_NE(result, Satisfiability::Unsatisfiable) << seed;
      found += result == Satisfiability::Satisfiable ? 1 : 0;
    } catch (const TooHard&) {
      continue;
    }
  }
  EXPECT_GT(found, kQuestions * 2 / 3);
}

TEST(Rungs, Z3OverIntegersAgreesWithEnumeration) {
  Z3Session z3({});
  const auto ask = [&](Translation& translation) { return ask_z3_about_integers(z3, translation, 50'000); };
  EXPECT_GT(check_against_enumeration(150, on_translation(ask)), 0.7);
}

TEST(Rungs, Z3OverBitsAgreesWithEnumeration) {
  Z3Session z3({});
  const auto ask = [&](Terms& terms, const std::vector<Term>& conjuncts) {
    Circuit circuit(terms, conjuncts);
    return ask_z3_about_bits(z3, terms, circuit, 300'000);
  };
  EXPECT_GT(check_against_enumeration(150, ask), 0.9);
}

TEST(Rungs, OwnEnumerationAgreesWithEnumeration) {
  const auto enumerate = [](Terms& terms, const std::vector<Term>& conjuncts) {
    Circuit circuit(terms, conjuncts);
    return enumerate_models(terms, circuit, 1'000'000, {});
  };
  EXPECT_EQ(check_against_enumeration(500, enumerate), 1.0);
}

TEST(Rungs, GuessesAreModels) {
  const auto guess = [](Terms& terms, const std::vector<Term>& conjuncts) {
    Circuit circuit(terms, conjuncts);
    const std::optional<Model> model = guess_model(terms, circuit, {}, 10'000);
    return model ? Answer{Satisfiability::Satisfiable, *model} : Answer();
  };
  EXPECT_GT(check_against_enumeration(500, guess), 0.3);
}

TEST(Solver, AgreesWithEnumeration) {
  const auto check = [](Terms& terms, const std::vector<Term>& conjuncts) {
    return Solver(terms, {}).check(conjuncts);
  };
  EXPECT_EQ(check_against_enumeration(1000, check), 1.0);
}

// Questions of the kinds that kernels raise, at full width. Our own rungs must decide each, and its near miss.
class KernelQuestions : public testing::Test {
 protected:
  Term number(uint64_t value) { return terms.constant(32, value); }
  Term id(uint64_t limit) { return terms.variable({"id", 32, {0, limit - 1}, true}); }
  Term size(uint64_t limit) { return terms.variable({"size", 32, {1, limit}, true}); }
  Term differ(Term a, Term b) { return terms.negate(terms.eq(a, b)); }
  Term mad(Term a, Term b, Term c) { return terms.add(terms.mul(a, b), c); }

  bool can_hold(const std::vector<Term>& conjuncts) {
    const Answer answer = solver.check(conjuncts, Effort::Cheap);
    EXPECT_NE(answer.result, Satisfiability::Unknown);
    if (answer.result != Satisfiability::Satisfiable) return false;
    for (const Term conjunct : conjuncts) EXPECT_EQ(answer.model.evaluate(terms, conjunct), 1U);
    return true;
  }

  Terms terms;
  Solver solver{terms, {}};
};

TEST_F(KernelQuestions, RowsOfAnOpenWidth) {
  const Term w = size(30000), x1 = id(30001), x2 = id(30001), y1 = id(30000), y2 = id(30000);
  const Term clash = terms.both(terms.eq(mad(y1, w, x1), mad(y2, w, x2)), terms.either(differ(x1, x2), differ(y1, y2)));
  EXPECT_FALSE(can_hold({terms.ult(x1, w), terms.ult(x2, w), clash}));
  EXPECT_TRUE(can_hold({terms.ule(x1, w), terms.ult(x2, w), clash}));
}

TEST_F(KernelQuestions, GridStrideLoopOfAnOpenLaunch) {
  const Term local = size(1024), groups = size(1024);
  const Term l1 = id(1024), l2 = id(1024), g1 = id(1024), g2 = id(1024), k1 = id(1024), k2 = id(1024);
  const Term launch = terms.both(terms.both(terms.ult(l1, local), terms.ult(l2, local)),
                                 terms.both(terms.ult(g1, groups), terms.ult(g2, groups)));
  const auto clash = [&](Term stride) {
    return can_hold({launch, terms.either(differ(l1, l2), differ(g1, g2)),
                     terms.eq(mad(k1, stride, mad(g1, local, l1)), mad(k2, stride, mad(g2, local, l2)))});
  };
  EXPECT_FALSE(clash(terms.mul(groups, local)));
  EXPECT_TRUE(clash(local));
}

TEST_F(KernelQuestions, IndexThatWraps) {
  const Term a = id(1U << 30), b = id(1U << 30);
  EXPECT_FALSE(can_hold({differ(a, b), terms.eq(mad(a, number(12), number(1)), mad(b, number(12), number(1)))}));
  EXPECT_TRUE(can_hold({differ(a, b), terms.eq(mad(a, number(24), number(1)), mad(b, number(24), number(1)))}));
}

TEST_F(KernelQuestions, TreeReduction) {
  const Term a = id(256), b = id(256);
  const Term stride = terms.binary(ir::Op::Shl, number(1), id(8));
  const auto takes_part = [&](Term who, uint64_t times) {
    return terms.eq(terms.binary(ir::Op::URem, who, terms.mul(stride, number(times))), number(0));
  };
  EXPECT_FALSE(can_hold({takes_part(a, 2), takes_part(b, 2), terms.eq(terms.add(a, stride), b)}));
  EXPECT_TRUE(can_hold({takes_part(a, 1), takes_part(b, 1), terms.eq(terms.add(a, stride), b)}));
}

TEST_F(KernelQuestions, BitonicPartners) {
  const Term a = id(1024), b = id(1024);
  const Term bit = terms.binary(ir::Op::Shl, number(1), id(10));
  const auto partner = [&](Term who) { return terms.binary(ir::Op::Xor, who, bit); };
  EXPECT_FALSE(can_hold({terms.ult(a, partner(a)), terms.ult(b, partner(b)), terms.eq(partner(a), b)}));
  EXPECT_TRUE(can_hold({terms.ult(a, partner(a)), terms.eq(partner(a), b)}));
}

TEST_F(KernelQuestions, LoadsAreFunctionsOfTheirAddress) {
  const Symbol buffer = terms.declare({"buffer", 32, {}, true});
  const Term a = id(64), b = id(64);
  const Term loads_differ = differ(terms.call(buffer, {&a, 1}), terms.call(buffer, {&b, 1}));
  EXPECT_FALSE(can_hold({loads_differ, terms.ule(a, b), terms.ule(b, a)}));
  EXPECT_TRUE(can_hold({loads_differ, terms.ule(a, b)}));
}

TEST_F(KernelQuestions, FloatsInModelsAreReal) {
  const Term x = terms.variable({"x", 32, {}, true});
  const Term square = terms.binary(ir::Op::FMul, x, x);
  EXPECT_TRUE(can_hold(
      {terms.binary(ir::Op::FLt, number(ir::from_double(3, 32)), square), terms.binary(ir::Op::FLt, x, number(0))}));
}

}  // namespace
}  // namespace clverify::smt
