// What is assumed in one case of the search: a system, and the disjunctions that are still open.
#pragma once

#include <vector>

#include "smt/integer/system.h"

namespace clverify::smt {

// A formula that holds wherever its reasons do.
struct Fact {
  Formula formula = Formula::True;
  Reasons reasons = 0;
};

class Case {
 public:
  Case(Problem& problem, Work& work) : system_(problem, work) {}

  // Also assumes the definitions of the variables in its atoms, which makes them active.
  void assume(Fact fact);

  bool simplify() { return system_.simplify(); }

  // Simplifies, and settles each disjunction that bounds leave with one alternative. Returns false on a conflict.
  bool propagate();

  // The alternatives that bounds do not rule out. Adds to the reasons why the others went.
  std::vector<Formula> alternatives(Fact& disjunction) const;

  const System& system() const { return system_; }
  const std::vector<Fact>& disjunctions() const { return disjunctions_; }  // oldest first
  void close(Formula disjunction);
  bool is_active(Variable variable) const { return variable < active_.size() && active_[variable]; }

 private:
  void activate(Variable variable, std::vector<Fact>& pending);

  System system_;
  std::vector<Fact> disjunctions_;
  std::vector<bool> active_;
  std::vector<bool> assumed_;  // by formula
};

}  // namespace clverify::smt
