// Sums of integer multiples of variables. A product of variables is a variable too, so these are polynomials.
#pragma once

#include <boost/container/small_vector.hpp>

#include "smt/interval.h"

namespace clverify::smt {

using Variable = uint32_t;

struct Summand {
  Variable variable = 0;
  Integer factor = 0;

  auto operator<=>(const Summand&) const = default;
};

// Arithmetic is exact, and throws TooHard where it cannot be.
Integer exact_product(Integer a, Integer b);
Integer exact_sum(Integer a, Integer b);

struct Polynomial {
  boost::container::small_vector<Summand, 4> summands;  // by ascending variable; no factor is 0
  Integer constant = 0;

  static Polynomial number(Integer value) { return {{}, value}; }
  static Polynomial of(Variable variable) { return {{{variable, 1}}}; }

  bool is_constant() const { return summands.empty(); }
  Integer factor_of(Variable variable) const;

  void add(Variable variable, Integer factor);
  void add(const Polynomial& other, Integer times);

  // Drops the constant and divides by the greatest common factor, so that the first factor is positive.
  // Returns what `values` of the old polynomial mean for the new one.
  Interval make_primitive(Interval values);

  template <class ValueOf>
  Integer evaluate(const ValueOf& value_of) const {
    Integer total = constant;
    for (const Summand& summand : summands) {
      total = exact_sum(total, exact_product(summand.factor, value_of(summand.variable)));
    }
    return total;
  }

  bool operator==(const Polynomial& other) const { return constant == other.constant && summands == other.summands; }
  bool operator<(const Polynomial& other) const {
    return constant != other.constant ? constant < other.constant : summands < other.summands;
  }
};

Polynomial operator+(Polynomial a, const Polynomial& b);
Polynomial operator-(Polynomial a, const Polynomial& b);
Polynomial operator+(Polynomial a, Integer constant);
Polynomial operator-(Polynomial a, Integer constant);
Polynomial operator*(Polynomial a, Integer factor);

}  // namespace clverify::smt
