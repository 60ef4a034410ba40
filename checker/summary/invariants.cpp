// Houdini: guess that each value stays on one side of its first value, of zero, and of whatever the loop compares or
// starts with. Drop the guesses that fail at the start, then those that an iteration can break, until none is dropped.
#include "checker/summary/invariants.h"

#include <algorithm>

#include "smt/bounds.h"

namespace clverify::checker::summary {
namespace {

using ir::Op;
using smt::Term;

std::vector<Term> guess_invariants(const Recurrences& loop, std::span<const size_t> unsolved) {
  constexpr size_t kMaxLandmarks = 8;
  smt::Terms& terms = loop.terms;
  std::vector<Term> guesses;
  for (const size_t index : unsolved) {
    const Carried& value = loop.carried[index];
    const Term own = value.placeholder;
    const unsigned width = terms.width(own);
    if (!value.steers || value.is_object || width == 1) continue;
    const Term zero = terms.constant(width, 0);
    std::vector<Term> landmarks{value.first, zero};
    const auto add_landmark = [&](Term term) {
      const bool is_new = std::find(landmarks.begin(), landmarks.end(), term) == landmarks.end();
      if (is_new && term != own && terms.width(term) == width && landmarks.size() < kMaxLandmarks)
        landmarks.push_back(term);
    };
    for (const size_t other : loop.closure(own)) add_landmark(loop.carried[other].first);
    std::vector<Term> tests = loop.continues;
    tests.push_back(value.next);
    for (const Term part : terms.subterms(tests)) {
      const smt::Node& node = terms.node(part);
      if (node.kind != smt::NodeKind::Operation || terms.width(part) != 1 || node.operands.size() != 2) continue;
      for (const Term side : node.operands) {
        if (loop.is_invariant(side)) add_landmark(side);
      }
    }
    for (const size_t other : loop.closure(own)) add_landmark(loop.carried[other].placeholder);
    for (const Term landmark : landmarks) {
      for (const Op op : {Op::SLe, Op::SLt, Op::ULe, Op::ULt}) guesses.push_back(terms.binary(op, own, landmark));
      for (const Op op : {Op::SLe, Op::ULe}) guesses.push_back(terms.binary(op, landmark, own));
    }
    guesses.push_back(terms.sle(terms.constant(width, UINT64_MAX), own));
  }
  std::erase_if(guesses, [&](Term guess) { return terms.constant_value(guess).has_value(); });
  return guesses;
}

// Drops the guesses whose `image` may be false. Returns whether there were any.
bool drop_failures(smt::Solver& solver, smt::Terms& terms, std::vector<Term> premises, std::vector<Term>& guesses,
                   const std::function<Term(Term)>& image) {
  Term all = terms.truth(true);
  for (const Term guess : guesses) all = terms.both(all, image(guess));
  premises.push_back(terms.negate(all));
  const smt::Answer answer = solver.check(premises, smt::Effort::Brief);
  if (answer.result == smt::Satisfiability::Unsatisfiable) return false;
  const auto is_refuted = [&](Term guess) { return answer.model.evaluate(terms, image(guess)) == 0; };
  if (answer.result == smt::Satisfiability::Unknown || std::erase_if(guesses, is_refuted) == 0) guesses.clear();
  return !guesses.empty();
}

}  // namespace

std::vector<Term> infer_invariants(smt::Solver& solver, const Recurrences& loop, const Recurrences::Solution& solution,
                                   Term iteration, std::span<const Term> known, std::span<const Term> known_at_latch) {
  smt::Terms& terms = loop.terms;
  std::vector<Term> guesses = guess_invariants(loop, solution.unsolved);
  if (guesses.empty()) return {};
  const std::vector<Term> at_header(known.begin(), known.end());
  while (drop_failures(solver, terms, at_header, guesses, [&](Term guess) { return loop.at_first(guess); })) {
  }

  smt::Substitution solved{{loop.counter, iteration}};
  smt::Substitution next;
  for (const Carried& value : loop.carried) {
    next.emplace(value.placeholder, value.next);
    if (value.form != Carried::Form::Other) solved.emplace(value.placeholder, solution.values.at(value.placeholder));
  }
  const auto after_an_iteration = [&](Term guess) { return terms.substitute(terms.substitute(guess, next), solved); };
  for (bool dropped = !guesses.empty(); dropped;) {
    std::vector<Term> premises = at_header;
    for (const Term condition : known_at_latch) premises.push_back(terms.substitute(condition, solved));
    for (const Term guess : guesses) premises.push_back(terms.substitute(guess, solved));
    dropped = drop_failures(solver, terms, std::move(premises), guesses, after_an_iteration);
  }
  smt::Substitution values = solution.values;
  for (Term& guess : guesses) guess = terms.substitute(guess, values);
  return guesses;
}

}  // namespace clverify::checker::summary
