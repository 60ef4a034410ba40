// Closed forms for the values that a loop carries from one iteration to the next.
#pragma once

#include <optional>
#include <vector>

#include "checker/summary/sum.h"
#include "checker/summary/unknowns.h"

namespace clverify::checker::summary {

struct Carried {
  enum class Form : uint8_t { Other, Invariant, Affine, Masked, Geometric, Periodic };

  ir::ValueId phi = ir::kNone;
  bool is_object = false;  // it is which object a pointer points into
  bool steers = false;     // it is an integer that an address or a branch may depend on
  smt::Term placeholder = smt::Term::None;
  smt::Term first = smt::Term::None;
  smt::Term next = smt::Term::None;  // in terms of the placeholders

  Form form = Form::Other;
  smt::Term step = smt::Term::None;  // Affine and Masked
  uint64_t mask = 0;                 // Masked: the low bits that are kept after each step
  ir::Op shift = ir::Op::Shl;        // Geometric: Shl, LShr, AShr, or SDiv for a shift that rounds toward zero
  unsigned shift_count = 0;
  std::vector<smt::Term> cycle;  // Periodic
};

// One iteration of a loop, run on placeholders.
class Recurrences {
 public:
  Recurrences(smt::Terms& terms, Unknowns& unknowns, smt::Term counter, std::vector<Carried> carried,
              std::vector<smt::Term> continues);

  smt::Terms& terms;
  smt::Term counter;  // of this run; it has no bound
  std::vector<Carried> carried;
  std::vector<smt::Term> continues;  // the conjuncts of "there is another iteration"

  bool is_invariant(smt::Term term) const { return closure(term).empty() && !mentions_counter(term); }
  bool mentions_counter(smt::Term term) const;
  std::vector<size_t> closure(smt::Term term) const;  // the carried values that it depends on, in any iteration

  smt::Term at_first(smt::Term term) const;
  std::optional<smt::Term> step_of(smt::Term term) const;  // if each iteration adds the same to it

  // None for Form::Other. `iteration` is an I64.
  smt::Term closed_form(const Carried& value, smt::Term iteration) const;

  struct Solution {
    smt::Substitution values;  // of the placeholders and of `counter`
    std::vector<Fact> facts;
    std::vector<size_t> unsolved;
  };
  Solution solve(smt::Term iteration) const;

 private:
  void substitute_invariants();
  void classify(Carried& value) const;
  void find_cycle(size_t index);
  smt::Term geometric_form(const Carried& value, smt::Term iteration) const;
  smt::Term counted_form(const Carried& value, smt::Term iteration, std::span<const smt::Term> arguments,
                         std::vector<Fact>& facts) const;
  std::vector<smt::Term> arguments_of(const Carried& value, smt::Term iteration) const;

  Unknowns& unknowns_;
};

}  // namespace clverify::checker::summary
