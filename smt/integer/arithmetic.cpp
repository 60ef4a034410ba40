#include "smt/integer/arithmetic.h"

namespace clverify::smt {

Interval Arithmetic::bounds(const Polynomial& polynomial) const {
  Reasons unused = 0;
  const Interval found = known_.bounds(polynomial, unused);
  return found.is_empty() ? Interval::point(found.high) : found;  // there is no solution, so any bounds will do
}

Division Arithmetic::divide(const Polynomial& dividend, Integer divisor, Integer least_remainder) {
  Polynomial whole = Polynomial::number(dividend.constant / divisor);
  for (const Summand& summand : dividend.summands) {
    if (magnitude(summand.factor) >= divisor && summand.factor % divisor == 0) {
      whole.add(summand.variable, summand.factor / divisor);
    }
  }
  const Polynomial rest = dividend - whole * divisor;
  const Interval rests = bounds(rest);
  const Interval quotients = quotients_of(rests - Interval::point(least_remainder), divisor);
  if (quotients.is_point()) return {whole + quotients.low, rest - exact_product(quotients.low, divisor)};
  const auto [entry, is_new] = by_constants_.try_emplace({rest, divisor, least_remainder});
  if (is_new) {
    const Variable quotient = problem_.add_variable(quotients);
    const Variable remainder = problem_.add_variable({least_remainder, least_remainder + divisor - 1});
    entry->second = {Polynomial::of(quotient), Polynomial::of(remainder)};
    const Formula definition = problem_.equal(rest, entry->second.quotient * divisor + entry->second.remainder);
    problem_.define(quotient, definition);
    problem_.define(remainder, definition);
    const auto is_product = [this](const Summand& summand) { return problem_.is_product(summand.variable); };
    if (divisor > UINT16_MAX && std::any_of(rest.summands.begin(), rest.summands.end(), is_product))
      wraps_of_products_.push_back(quotient);
  }
  return {whole + entry->second.quotient, entry->second.remainder};
}

Division Arithmetic::define_division(const Polynomial& dividend, const Polynomial& divisor) {
  const Interval dividends = hull(bounds(dividend), Interval::point(0));
  const Interval divisors = bounds(divisor);
  const Integer least = std::max<Integer>(divisors.low, 1);
  const Interval quotients =
      divisors.low >= 0 ? Interval{dividends.low / least, dividends.high / least} : hull(dividends, -dividends);
  const Integer largest = divisors.contains(0) ? kInfinity : std::max(-divisors.low, divisors.high) - 1;
  const Variable quotient = problem_.add_variable(quotients);
  const Variable remainder = problem_.add_variable(intersect(dividends, {-largest, largest}));
  Division result{Polynomial::of(quotient), Polynomial::of(remainder)};
  const Polynomial& rest = result.remainder;
  const Polynomial zero;

  std::vector<Formula> parts{problem_.equal(dividend, problem_.multiply(result.quotient, divisor) + rest)};
  if (dividends.low < 0) {
    parts.push_back(problem_.any({problem_.all({problem_.at_most(zero, dividend), problem_.at_most(zero, rest)}),
                                  problem_.all({problem_.less(dividend, zero), problem_.at_most(rest, zero)})}));
  }
  std::vector<Formula> by_sign;
  for (const Polynomial& size : {divisor, divisor * -1}) {
    if (bounds(size).high <= 0) continue;
    by_sign.push_back(problem_.all({problem_.less(zero, size), problem_.less(rest, size),
                                    dividends.low < 0 ? problem_.less(rest * -1, size) : Formula::True}));
  }
  if (divisors.contains(0)) by_sign.push_back(problem_.equal(divisor, zero));
  parts.push_back(problem_.any(by_sign));
  const Formula definition = problem_.all(parts);
  problem_.define(quotient, definition);
  problem_.define(remainder, definition);

  if (divisors.contains(0)) {
    Polynomial of_zero = Polynomial::number(-1);
    if (dividends.low < 0) {
      of_zero = choice(problem_.at_most(zero, dividend), problem_.less(dividend, zero), of_zero, Polynomial::number(1));
    }
    result.quotient = choice(problem_.differ(zero, divisor), problem_.equal(divisor, zero), result.quotient, of_zero);
  }
  return result;
}

Division Arithmetic::divide_toward_zero(const Polynomial& dividend, const Polynomial& divisor) {
  const Interval divisors = bounds(divisor);
  if (divisors.is_point() && divisors.low > 0 && bounds(dividend).low >= 0) return divide(dividend, divisors.low);
  const auto known = by_polynomials_.find({dividend, divisor});
  if (known != by_polynomials_.end()) return known->second;
  return by_polynomials_[{dividend, divisor}] = define_division(dividend, divisor);
}

Division Arithmetic::divide_down(const Polynomial& dividend, const Polynomial& divisor) {
  if (bounds(dividend).low >= 0) return divide_toward_zero(dividend, divisor);
  const Variable quotient = problem_.add_variable(hull(bounds(dividend), Interval::point(0)));
  const Variable remainder = problem_.add_variable(Interval::at_least(0));
  Division result{Polynomial::of(quotient), Polynomial::of(remainder)};
  const Formula definition =
      problem_.all({problem_.equal(dividend, problem_.multiply(result.quotient, divisor) + result.remainder),
                    problem_.less(result.remainder, divisor)});
  problem_.define(quotient, definition);
  problem_.define(remainder, definition);
  return result;
}

// Each run of ones in the mask keeps one digit of the value.
Polynomial Arithmetic::masked(const Polynomial& value, uint64_t mask, unsigned width) {
  Polynomial result;
  Polynomial above = value;
  for (unsigned position = 0; position < 64 && (mask >> position) != 0;) {
    const bool keeps = ((mask >> position) & 1) != 0;
    const unsigned length = keeps ? std::countr_one(mask >> position) : std::countr_zero(mask >> position);
    const Integer weight = smt::power_of_two(position);
    position += length;
    if (position >= width) return result + above * weight;
    Division digit = divide(above, smt::power_of_two(length));
    if (keeps) result.add(digit.remainder, weight);
    above = std::move(digit.quotient);
  }
  return result;
}

Polynomial Arithmetic::bit_and(Polynomial a, Polynomial b) {
  if (b < a) std::swap(a, b);
  const auto [least, most] = std::minmax({bounds(a).high, bounds(b).high});
  const Variable variable = problem_.apply({Application::Kind::BitAnd, 0, {a, b}}, {0, std::max<Integer>(least, 0)});
  Polynomial result = Polynomial::of(variable);
  const Polynomial all_ones = Polynomial::number(smt::power_of_two(std::min(bit_length(most), 64U)) - 1);
  problem_.define(variable, problem_.all({problem_.at_most(result, a), problem_.at_most(result, b),
                                          problem_.at_most(a + b - result, all_ones)}));
  return result;
}

Polynomial Arithmetic::power_of_two(const Polynomial& exponent) {
  const Interval found = bounds(exponent);
  const Interval powers{smt::power_of_two(static_cast<unsigned>(std::clamp<Integer>(found.low, 0, 63))),
                        smt::power_of_two(static_cast<unsigned>(std::clamp<Integer>(found.high, 0, 63)))};
  if (powers.is_point()) return Polynomial::number(powers.low);
  return Polynomial::of(problem_.apply({Application::Kind::PowerOfTwo, 0, {exponent}}, powers));
}

Polynomial Arithmetic::choice(Formula condition, Formula opposite, const Polynomial& then, const Polynomial& otherwise,
                              Interval range) {
  if (opposite == Formula::False || condition == Formula::True || then == otherwise) return then;
  if (condition == Formula::False || opposite == Formula::True) return otherwise;
  const Interval either = hull(bounds(then), bounds(otherwise));
  const Variable variable =
      problem_.add_variable(intersect(either, range).is_empty() ? either : intersect(either, range));
  Polynomial result = Polynomial::of(variable);
  problem_.define(variable, problem_.any({problem_.all({condition, problem_.equal(result, then)}),
                                          problem_.all({opposite, problem_.equal(result, otherwise)})}));
  return result;
}

Polynomial Arithmetic::variable_for(const Polynomial& value) {
  const Variable variable = problem_.add_variable(bounds(value));
  problem_.define(variable, problem_.equal(Polynomial::of(variable), value));
  return Polynomial::of(variable);
}

}  // namespace clverify::smt
