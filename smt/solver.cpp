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
  Circuit::Gate z3_gates;  // Z3 does not count the time that it takes to read a question
};

// By Effort.
constexpr Allowance kAllowances[] = {
    {24'000, 2'000, 2'000, 0, 0, 0},
    {300'000, 100'000, 1'000'000, 30'000, 200'000, 500},
    {1'500'000, 400'000, 30'000'000, 1'000'000, 8'000'000, 20'000},
};

// Strategies, with their shares of the search's work in percent.
constexpr std::pair<Strategy, int> kSearchPlan[] = {{Strategy::Reason, 80}, {Strategy::Guess, 20}};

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

  Answer search(Circuit& circuit, const Allowance& allowance, Work& work,
                std::optional<Translation>& translation) const {
    Answer answer;
    for (const auto& [strategy, share] : kSearchPlan) {
      work.renew(allowance.search_work * share / 100);
      try {
        if (!translation) translation.emplace(terms, circuit, work);
        if (strategy == Strategy::Reason || !translation->problem().products().empty())
          answer = search_cases(*translation, strategy);
      } catch (const TooHard&) {
        answer = {};
      }
      if (is_decided(answer) || !translation) break;
    }
    return answer;
  }

  // Leaves out the remote products until a model breaks them. It is undecided if none is left out any more.
  Answer search_lazily(const std::vector<Term>& slice, Circuit& whole, const Allowance& allowance) const {
    std::vector<bool> is_left_out = remote_products(terms, whole);
    while (std::count(is_left_out.begin(), is_left_out.end(), true) > 0) {
      std::vector<Term> part;
      for (size_t i = 0; i < slice.size(); ++i) {
        if (!is_left_out[i]) part.push_back(slice[i]);
      }
      Circuit circuit(terms, part);
      Work work(0, deadline);
      std::optional<Translation> translation;
      Answer answer = search(circuit, allowance, work, translation);
      if (answer.result == Satisfiability::Unsatisfiable) return answer;
      if (!is_decided(answer)) break;
      whole.run(terms, answer.model);
      if (whole.are_roots_true()) return answer;
      bool has_added = false;
      for (size_t i = 0; i < slice.size(); ++i) {
        if (!is_left_out[i] || whole.value(whole.roots()[i]) != 0) continue;
        is_left_out[i] = false;
        has_added = true;
      }
      if (!has_added) break;
    }
    return {};
  }

  Answer climb(const std::vector<Term>& slice, Effort effort) {
    const Allowance& allowance = kAllowances[static_cast<size_t>(effort)];
    Circuit circuit(terms, slice);
    circuit.run(terms, Model());
    if (circuit.are_roots_true()) return {Satisfiability::Satisfiable};

    Work work(0, deadline);
    std::optional<Translation> translation;
    Answer answer = search_lazily(slice, circuit, allowance);
    if (!is_decided(answer)) answer = search(circuit, allowance, work, translation);
    if (!is_decided(answer)) answer = try_values(circuit, Model(), allowance);
    if (circuit.size() <= allowance.z3_gates) {
      if (!is_decided(answer) && translation) {
        answer = ask_z3_about_integers(z3, *translation, allowance.z3_integer_resources);
      }
      // Z3 does not count the building of multipliers, which alone takes longer than a brief effort may.
      const bool has_time = effort == Effort::Full || !translation || translation->problem().products().empty();
      if (!is_decided(answer) && has_time) answer = ask_z3_about_bits(z3, terms, circuit, allowance.z3_bit_resources);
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
