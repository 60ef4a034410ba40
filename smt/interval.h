// Mathematical integers, as far as 128 bits hold them, and intervals of them.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

namespace clverify::smt {

using Integer = __int128_t;

// Finite numbers are smaller than this, so the sum of two never overflows.
inline constexpr Integer kInfinity = Integer{1} << 125;

constexpr Integer power_of_two(unsigned exponent) { return Integer{1} << exponent; }
constexpr Integer magnitude(Integer x) { return x < 0 ? -x : x; }
constexpr bool is_finite(Integer x) { return -kInfinity < x && x < kInfinity; }
constexpr bool fits_a_word(Integer x) { return -INT32_MAX * power_of_two(31) < x && x < INT32_MAX * power_of_two(31); }

// Of the magnitude.
constexpr unsigned bit_length(Integer x) {
  const auto high = static_cast<uint64_t>(magnitude(x) >> 64);
  return high != 0 ? 128 - std::countl_zero(high) : 64 - std::countl_zero(static_cast<uint64_t>(magnitude(x)));
}

// The divisor is positive.
constexpr Integer floor_div(Integer x, Integer divisor) {
  if (divisor == 1) return x;
  const Integer quotient = x / divisor;
  return quotient * divisor > x ? quotient - 1 : quotient;
}
constexpr Integer ceil_div(Integer x, Integer divisor) { return -floor_div(-x, divisor); }
constexpr Integer floor_mod(Integer x, Integer divisor) { return x - floor_div(x, divisor) * divisor; }

constexpr Integer gcd(Integer a, Integer b) {
  a = magnitude(a);
  b = magnitude(b);
  while (b > 1) {
    const Integer rest = a % b;
    a = b;
    b = rest;
  }
  return b == 1 ? 1 : a;
}

// Plus or minus infinity if the product is too large.
constexpr Integer saturating_product(Integer a, Integer b) {
  if (fits_a_word(a) && fits_a_word(b)) return a * b;
  if (a == 0 || b == 0) return 0;
  if (bit_length(a) + bit_length(b) <= 127) return std::clamp(a * b, -kInfinity, kInfinity);
  return (a < 0) == (b < 0) ? kInfinity : -kInfinity;
}

// Both ends are included. Arithmetic may widen an interval whose ends grow too large, but never narrows it.
struct Interval {
  Integer low = -kInfinity;
  Integer high = kInfinity;

  static constexpr Interval point(Integer value) { return {value, value}; }
  static constexpr Interval at_least(Integer low) { return {low, kInfinity}; }
  static constexpr Interval at_most(Integer high) { return {-kInfinity, high}; }
  static constexpr Interval saturated(Integer low, Integer high) {
    return {std::clamp(low, -kInfinity, kInfinity - 1), std::clamp(high, 1 - kInfinity, kInfinity)};
  }

  // The values of a machine integer.
  static constexpr Interval of_type(unsigned width, bool is_signed) {
    const Integer low = is_signed ? -power_of_two(width - 1) : 0;
    return {low, low + power_of_two(width) - 1};
  }

  constexpr bool has_low() const { return low > -kInfinity; }
  constexpr bool has_high() const { return high < kInfinity; }
  constexpr bool is_bounded() const { return has_low() && has_high(); }
  constexpr bool is_empty() const { return low > high; }
  constexpr bool is_point() const { return low == high; }
  constexpr Integer span() const { return is_bounded() ? std::min(high - low, kInfinity) : kInfinity; }
  constexpr bool contains(Integer value) const { return low <= value && value <= high; }
  constexpr bool contains(Interval other) const { return low <= other.low && other.high <= high; }
  constexpr Integer nearest_to(Integer value) const { return std::clamp(value, low, high); }
  constexpr bool operator==(const Interval&) const = default;
};

constexpr Interval intersect(Interval a, Interval b) { return {std::max(a.low, b.low), std::min(a.high, b.high)}; }
constexpr Interval hull(Interval a, Interval b) { return {std::min(a.low, b.low), std::max(a.high, b.high)}; }
constexpr Interval operator-(Interval a) { return {-a.high, -a.low}; }

constexpr Interval operator+(Interval a, Interval b) {
  return Interval::saturated(a.has_low() && b.has_low() ? a.low + b.low : -kInfinity,
                             a.has_high() && b.has_high() ? a.high + b.high : kInfinity);
}
constexpr Interval operator-(Interval a, Interval b) { return a + -b; }

constexpr Interval operator*(Interval a, Integer factor) {
  if (factor == 1) return a;
  const Integer from_low = saturating_product(a.low, factor);
  const Integer from_high = saturating_product(a.high, factor);
  return factor < 0 ? Interval::saturated(from_high, from_low) : Interval::saturated(from_low, from_high);
}
constexpr Interval operator*(Interval a, Interval b) { return hull(a * b.low, a * b.high); }

// The integers x for which `factor * x` lies in `products`. The factor is not 0.
constexpr Interval cofactors_in(Interval products, Integer factor) {
  if (factor < 0) products = -products;
  return {products.has_low() ? ceil_div(products.low, magnitude(factor)) : -kInfinity,
          products.has_high() ? floor_div(products.high, magnitude(factor)) : kInfinity};
}

// Rounded down. The divisor is positive.
constexpr Interval quotients_of(Interval dividends, Integer divisor) {
  return {dividends.has_low() ? floor_div(dividends.low, divisor) : -kInfinity,
          dividends.has_high() ? floor_div(dividends.high, divisor) : kInfinity};
}

}  // namespace clverify::smt
