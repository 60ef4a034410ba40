// Division, masks and choices, as polynomials over new variables with definitions.
#pragma once

#include <map>
#include <tuple>

#include "smt/integer/system.h"

namespace clverify::smt {

struct Division {
  Polynomial quotient;
  Polynomial remainder;
};

// Each result is exact wherever the system holds. Equal requests share their variables.
class Arithmetic {
 public:
  explicit Arithmetic(const System& known) : known_(known), problem_(known.problem()) {}

  Interval bounds(const Polynomial& polynomial) const;

  // By a positive constant, with a remainder from `least_remainder` up.
  Division divide(const Polynomial& dividend, Integer divisor, Integer least_remainder = 0);

  // Rounds toward zero. A divisor of 0 gives a quotient of -1, or 1 for a negative dividend.
  Division divide_toward_zero(const Polynomial& dividend, const Polynomial& divisor);

  // By a positive polynomial, rounding down.
  Division divide_down(const Polynomial& dividend, const Polynomial& divisor);

  // Congruent to `value & mask` modulo 2^width.
  Polynomial masked(const Polynomial& value, uint64_t mask, unsigned width);

  Polynomial bit_and(Polynomial a, Polynomial b);  // of natural numbers
  Polynomial power_of_two(const Polynomial& exponent);
  Polynomial choice(Formula condition, Formula opposite, const Polynomial& then, const Polynomial& otherwise,
                    Interval range = {});
  Polynomial variable_for(const Polynomial& value);

  // The quotients of sums of products by the size of a type.
  const std::vector<Variable>& wraps_of_products() const { return wraps_of_products_; }

 private:
  Division define_division(const Polynomial& dividend, const Polynomial& divisor);

  const System& known_;
  Problem& problem_;
  std::vector<Variable> wraps_of_products_;
  std::map<std::tuple<Polynomial, Integer, Integer>, Division> by_constants_;
  std::map<std::pair<Polynomial, Polynomial>, Division> by_polynomials_;
};

}  // namespace clverify::smt
