#include "smt/integer/polynomial.h"

#include "smt/work.h"

namespace clverify::smt {
namespace {

Integer finite_or_too_hard(Integer value) {
  if (!is_finite(value)) throw TooHard();
  return value;
}

}  // namespace

Integer exact_product(Integer a, Integer b) { return finite_or_too_hard(saturating_product(a, b)); }
Integer exact_sum(Integer a, Integer b) { return finite_or_too_hard(a + b); }

Integer Polynomial::factor_of(Variable variable) const {
  for (const Summand& summand : summands) {
    if (summand.variable == variable) return summand.factor;
  }
  return 0;
}

void Polynomial::add(Variable variable, Integer factor) {
  if (factor == 0) return;
  auto place = summands.end();
  while (place != summands.begin() && (place - 1)->variable >= variable) --place;
  if (place == summands.end() || place->variable != variable) {
    summands.insert(place, {variable, factor});
    return;
  }
  place->factor = exact_sum(place->factor, factor);
  if (place->factor == 0) summands.erase(place);
}

void Polynomial::add(const Polynomial& other, Integer times) {
  for (const Summand& summand : other.summands) add(summand.variable, exact_product(summand.factor, times));
  constant = exact_sum(constant, exact_product(other.constant, times));
}

Interval Polynomial::make_primitive(Interval values) {
  if (constant != 0) values = values - Interval::point(constant);
  constant = 0;
  if (summands.empty() || summands.front().factor == 1) return values;
  Integer common = 0;
  for (const Summand& summand : summands) common = gcd(summand.factor, common);
  if (summands.front().factor < 0) common = -common;
  if (common == 1) return values;
  for (Summand& summand : summands) summand.factor = common == -1 ? -summand.factor : summand.factor / common;
  return cofactors_in(values, common);
}

Polynomial operator+(Polynomial a, const Polynomial& b) {
  a.add(b, 1);
  return a;
}

Polynomial operator-(Polynomial a, const Polynomial& b) {
  a.add(b, -1);
  return a;
}

Polynomial operator+(Polynomial a, Integer constant) {
  a.constant = exact_sum(a.constant, constant);
  return a;
}

Polynomial operator-(Polynomial a, Integer constant) { return std::move(a) + -constant; }

Polynomial operator*(Polynomial a, Integer factor) {
  if (factor == 0) return {};
  for (Summand& summand : a.summands) summand.factor = exact_product(summand.factor, factor);
  a.constant = exact_product(a.constant, factor);
  return a;
}

}  // namespace clverify::smt
