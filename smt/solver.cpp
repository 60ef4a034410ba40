// The ladder.
//
// A question is cut into slices that share no symbol, and each slice is looked up among earlier answers. A new one
// climbs until a rung decides it: the least values, our own integer search, guessing, enumeration, Z3 over integers,
// Z3 over bit-vectors. Every model is checked by evaluating the conjuncts.
#include "smt/solver.h"

#include <algorithm>

#include "smt/integer/search.h"
#include "smt/slices.h"
#include "smt/trial.h"
#include "smt/z3/rungs.h"

namespace clverify::smt {
namespace {

struct Allowance {
  int64_t search_work;
  int64_t guessing_steps;
  int64_t enumeration_steps;
  uint32_t z3_integer_resources;
  uint32_t z3_bit_resources;
};

// By Effort.
constexpr Allowance kAllowances[] = {
    {4'000, 2'000, 2'000, 0, 0},
    {60'000, 100'000, 1'000'000, 60'000, 200'000},
    {400'000, 400'000, 30'000'000, 1'000'000, 8'000'000},
};

constexpr Circuit::Gate kMaxGatesForZ3 = 20'000;

bool is_decided(const Answer& answer) { return answer.result != Satisfiability::Unknown; }

}  // namespace

struct Solver::Ladder {
  struct Remembered {
    Answer answer;
    Effort effort = Effort::Cheap;
  };

  Terms& terms;
  Deadline deadline;
  Z3Session z3{deadline};
  std::map<std::vector<Term>, Remembered> answers;  // by sorted slice

  Answer try_values(Circuit& circuit, const Model& start, const Allowance& allowance) const {
    if (std::optional<Model> model = guess_model(terms, circuit, start, allowance.guessing_steps)) {
      return {Satisfiability::Satisfiable, std::move(*model)};
    }
    return enumerate_models(terms, circuit, allowance.enumeration_steps, deadline);
  }

  // Looks for real floats near a model that needs impossible ones.
  Answer with_real_floats(Circuit& circuit, Answer answer, const Allowance& allowance) const {
    if (answer.result != Satisfiability::Satisfiable) return answer;
    circuit.run(terms, answer.model);
    if (circuit.are_roots_true()) return answer;
    Answer real = try_values(circuit, answer.model, allowance);
    return is_decided(real) ? real : answer;
  }

  Answer climb(const std::vector<Term>& slice, Effort effort) {
    const Allowance& allowance = kAllowances[static_cast<size_t>(effort)];
    Circuit circuit(terms, slice);
    circuit.run(terms, Model());
    if (circuit.are_roots_true()) return {Satisfiability::Satisfiable};

    Work work(allowance.search_work, deadline);
    std::optional<Translation> translation;
    Answer answer;
    try {
      answer = search_cases(translation.emplace(terms, circuit, work));
    } catch (const TooHard&) {
      answer = {};
    }
    if (!is_decided(answer)) answer = try_values(circuit, Model(), allowance);
    if (effort != Effort::Cheap && circuit.size() <= kMaxGatesForZ3) {
      if (!is_decided(answer) && translation) {
        answer = ask_z3_about_integers(z3, *translation, allowance.z3_integer_resources);
      }
      if (!is_decided(answer)) answer = ask_z3_about_bits(z3, terms, circuit, allowance.z3_bit_resources);
    }
    return with_real_floats(circuit, std::move(answer), allowance);
  }

  const Answer& answer_for(const std::vector<Term>& slice, Effort effort) {
    std::vector<Term> key = slice;
    std::sort(key.begin(), key.end());
    const auto known = answers.find(key);
    if (known != answers.end() && (is_decided(known->second.answer) || known->second.effort >= effort)) {
      return known->second.answer;
    }
    return answers.insert_or_assign(std::move(key), Remembered{climb(slice, effort), effort}).first->second.answer;
  }
};

Solver::Solver(Terms& terms, Deadline deadline) : ladder_(new Ladder{terms, deadline}) {}
Solver::~Solver() = default;

Answer Solver::check(std::span<const Term> conjuncts, Effort effort) {
  Terms& terms = ladder_->terms;
  ladder_->deadline.enforce();
  const auto is_false = [&](Term conjunct) { return terms.is_false(conjunct); };
  if (std::any_of(conjuncts.begin(), conjuncts.end(), is_false)) return {Satisfiability::Unsatisfiable};
  Answer whole{Satisfiability::Satisfiable};
  for (const std::vector<Term>& slice : independent_slices(terms, flatten_conjuncts(terms, conjuncts))) {
    const Answer& part = ladder_->answer_for(slice, effort);
    if (part.result == Satisfiability::Unsatisfiable) return part;
    if (part.result == Satisfiability::Unknown) whole.result = Satisfiability::Unknown;
    whole.model.values.insert(part.model.values.begin(), part.model.values.end());
  }
  return is_decided(whole) ? whole : Answer();
}

bool Solver::proves(std::span<const Term> facts, Term goal, Effort effort) {
  std::vector<Term> conjuncts(facts.begin(), facts.end());
  conjuncts.push_back(ladder_->terms.negate(goal));
  return check(conjuncts, effort).result == Satisfiability::Unsatisfiable;
}

}  // namespace clverify::smt
