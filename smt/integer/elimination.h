// Integer solutions of a linear system.
#pragma once

#include <variant>
#include <vector>

#include "smt/integer/system.h"

namespace clverify::smt {

// A solution of a system in which each product is a variable of its own: it need not be the product of its factors.
class Point {
 public:
  Point(const System& system, std::vector<Integer> values) : system_(&system), values_(std::move(values)) {}

  Integer value(const Polynomial& polynomial) const;
  Integer value(Variable variable) const { return value(Polynomial::of(variable)); }

  Integer value_of_unsolved(Variable variable) const;
  Integer product_of_factors(Variable product) const;

 private:
  const System* system_;
  std::vector<Integer> values_;
};

// A digit with so few values that trying each is better than arithmetic on its large factor.
std::optional<System::Digit> digit_worth_splitting(const System& system);

// A point near 0 of a simplified system, or why there is none. The point is valid until the system changes.
std::variant<Point, Reasons> find_point(const System& system);

}  // namespace clverify::smt
