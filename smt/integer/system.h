// A conjunction of bounds on polynomials, kept as simple as cheap reasoning can make it.
#pragma once

#include <optional>
#include <vector>

#include "smt/integer/problem.h"
#include "smt/work.h"

namespace clverify::smt {

// The case splits that a fact rests on, one bit each. The search has the low bits, and elimination the rest.
using Reasons = uint64_t;
inline constexpr unsigned kSearchReasons = 40;

class System {
 public:
  struct Row {
    Polynomial form;  // primitive, of two variables or more
    Interval allowed;
    Reasons reasons = 0;
    uint32_t examined_at = 0;
  };

  struct Domain {
    Interval values;
    Reasons reasons = 0;
    uint32_t changed_at = 0;
    std::optional<uint32_t> solution;
    bool is_constrained = false;  // something was said about it, and it has not been replaced
  };

  // The value is in terms of variables that were unsolved at the time.
  struct Solution {
    Variable variable = 0;
    Polynomial value;
    Reasons reasons = 0;
  };

  // A row is `radix * form` plus smaller summands, which leave the form only these values.
  struct Digit {
    Polynomial form;
    Interval values;
    Integer radix = 1;
  };

  System(Problem& problem, Work& work) : problem_(&problem), work_(&work) {}

  void add(Polynomial polynomial, Interval allowed, Reasons reasons);
  void refute(Reasons reasons) { conflict_ = conflict_.value_or(reasons); }

  // Draws the consequences of what was added. Returns false if there is a conflict.
  bool simplify();
  std::optional<Reasons> conflict() const { return conflict_; }

  // These add to `reasons` what their answer rests on.
  Polynomial reduce(Polynomial polynomial, Reasons& reasons) const;  // until no solved variable is left
  Interval bounds(const Polynomial& polynomial, Reasons& reasons) const;
  Interval sum_of_domains(const Polynomial& polynomial, Reasons& reasons) const;

  Digit narrowest_digit(const Row& row) const;

  Problem& problem() const { return *problem_; }
  Work& work() const { return *work_; }
  const std::vector<Row>& rows() const { return rows_; }
  const std::vector<Solution>& solutions() const { return solutions_; }
  const Domain& domain(Variable variable) const;

  // For elimination, on a simplified system.
  void forget_what_products_are() { knows_products_ = false; }
  void solve(Variable variable, Polynomial value, Reasons reasons);
  std::vector<Row> take_rows_with(Variable variable);

 private:
  Domain& writable_domain(Variable variable) const;
  Interval values_of(Variable variable, Reasons& reasons) const;
  bool is_replaced(Variable variable) const;
  bool has_replaced_factor(Variable variable) const;
  Polynomial replacement(Variable variable, Reasons& reasons) const;
  void narrow(Variable variable, Interval values, Reasons reasons);
  void retire(Variable variable);
  bool is_stale(const Row& row) const;
  bool normalise(Row& row);
  void examine(Row row);
  void narrow_variables(const Row& row);
  bool split_by_radix(const Row& row);
  bool is_chosen_by(const Row& row, Variable variable) const;
  bool solve_equation(const Row& row);
  void update_products();

  Problem* problem_;
  Work* work_;
  mutable std::vector<Domain> domains_;  // catches up with the problem's variables on demand
  std::vector<Row> rows_;
  std::vector<Solution> solutions_;
  std::optional<Reasons> conflict_;
  uint32_t clock_ = 1;
  bool must_go_on_ = false;  // there are new rows, or rows with replaced variables
  bool knows_products_ = true;
};

}  // namespace clverify::smt
