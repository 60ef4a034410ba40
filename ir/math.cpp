#include "ir/math.h"

#include <algorithm>
#include <climits>
#include <cmath>
#include <iterator>
#include <numbers>

#include "ir/evaluate.h"

namespace clverify::ir {
namespace {

using Evaluator = uint64_t (*)(unsigned width, uint64_t a, uint64_t b, uint64_t c);

struct MathRow {
  MathInfo info;
  Evaluator evaluate;
};

constexpr double kPi = std::numbers::pi;

// Each of these adapts a function on doubles to one signature.
template <double (*F)(double)>
constexpr MathRow of_float(std::string_view name) {
  return {{name, "ff"}, [](unsigned w, uint64_t a, uint64_t, uint64_t) { return from_double(F(to_double(a, w)), w); }};
}

template <double (*F)(double, double)>
constexpr MathRow of_floats(std::string_view name) {
  return {{name, "fff"}, [](unsigned w, uint64_t a, uint64_t b, uint64_t) {
            return from_double(F(to_double(a, w), to_double(b, w)), w);
          }};
}

template <double (*F)(double, int)>
constexpr MathRow of_float_and_int(std::string_view name) {
  return {{name, "ffi"}, [](unsigned w, uint64_t a, uint64_t b, uint64_t) {
            return from_double(F(to_double(a, w), static_cast<int>(b)), w);
          }};
}

template <int (*F)(double)>
constexpr MathRow int_of_float(std::string_view name) {
  return {{name, "if"}, [](unsigned w, uint64_t a, uint64_t, uint64_t) -> uint64_t {
            return static_cast<uint32_t>(F(to_double(a, w)));
          }};
}

double acos_pi(double x) { return std::acos(x) / kPi; }
double asin_pi(double x) { return std::asin(x) / kPi; }
double atan_pi(double x) { return std::atan(x) / kPi; }
double atan2_pi(double y, double x) { return std::atan2(y, x) / kPi; }

// Reducing the argument first keeps the zeroes exact.
double sin_pi(double x) {
  const double turn = std::remainder(x, 2);
  const double reduced = std::fabs(turn) > 0.5 ? std::copysign(1, turn) - turn : turn;
  return reduced == 0 ? std::copysign(0, x) : std::sin(kPi * reduced);
}
double cos_pi(double x) { return std::sin(kPi * (0.5 - std::fabs(std::remainder(x, 2)))); }
double tan_pi(double x) { return sin_pi(x) / cos_pi(x); }

double power_of_ten(double x) { return std::pow(10, x); }
double reciprocal_root(double x) { return 1 / std::sqrt(x); }
double integer_power(double x, int n) { return std::pow(x, n); }

double real_power(double x, double y) {
  const bool is_undefined =
      x < 0 || std::isnan(x) || std::isnan(y) || (y == 0 && (x == 0 || std::isinf(x))) || (x == 1 && std::isinf(y));
  return is_undefined ? NAN : std::pow(std::fabs(x), y);
}

double integer_root(double x, int n) {
  const bool is_odd = n % 2 != 0;
  if (n == 0 || (x < 0 && !is_odd)) return NAN;
  const auto root = static_cast<double>(std::pow(static_cast<long double>(std::fabs(x)), 1.0L / n));
  return is_odd ? std::copysign(root, x) : root;
}

double larger_magnitude(double x, double y) {
  if (std::fabs(x) > std::fabs(y)) return x;
  return std::fabs(y) > std::fabs(x) ? y : std::fmax(x, y);
}

double smaller_magnitude(double x, double y) {
  if (std::fabs(x) < std::fabs(y)) return x;
  return std::fabs(y) < std::fabs(x) ? y : std::fmin(x, y);
}

double frexp_fraction(double x) {
  int exponent = 0;
  return std::frexp(x, &exponent);
}

int frexp_exponent(double x) { return x == 0 || !std::isfinite(x) ? 0 : std::ilogb(x) + 1; }

int unbiased_exponent(double x) {
  if (x == 0) return INT_MIN;
  return std::isfinite(x) ? std::ilogb(x) : INT_MAX;
}

int lgamma_sign(double x) {
  int sign = 0;
  lgamma_r(x, &sign);
  return sign;
}

// OpenCL asks for seven bits of the quotient, and C for only three.
uint64_t remquo_quotient(unsigned width, uint64_t a, uint64_t b, uint64_t /*unused*/) {
  const long double x = to_double(a, width);
  const long double y = to_double(b, width);
  if (!std::isfinite(x) || !std::isfinite(y) || y == 0) return 0;
  const long double reduced = std::fmod(std::fabs(x), 128 * std::fabs(y));
  const long quotient = std::lrint((reduced - std::remainder(reduced, y)) / std::fabs(y)) % 128;
  return static_cast<uint32_t>(std::signbit(x) == std::signbit(y) ? quotient : -quotient);
}

uint64_t fused_multiply_add(unsigned width, uint64_t a, uint64_t b, uint64_t c) {
  const double x = to_double(a, width);
  const double y = to_double(b, width);
  const double z = to_double(c, width);
  if (width != 32) return from_double(std::fma(x, y, z), width);
  return from_double(std::fmaf(static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)), width);
}

constexpr uint64_t float_sign_bit(unsigned width) { return uint64_t{1} << (width - 1); }

uint64_t next_after(unsigned width, uint64_t a, uint64_t b, uint64_t /*unused*/) {
  const double x = to_double(a, width);
  const double y = to_double(b, width);
  if (std::isnan(x)) return a;
  if (std::isnan(y) || x == y) return b;
  if (x == 0) return (b & float_sign_bit(width)) | 1;
  return (x < y) == (x > 0) ? a + 1 : a - 1;
}

// These three work on bits, so that a NaN keeps its payload.
uint64_t flip_sign(unsigned width, uint64_t a, uint64_t /*unused*/, uint64_t /*unused*/) {
  return a ^ float_sign_bit(width);
}
uint64_t clear_sign(unsigned width, uint64_t a, uint64_t /*unused*/, uint64_t /*unused*/) {
  return a & ~float_sign_bit(width);
}
uint64_t copy_sign(unsigned width, uint64_t a, uint64_t b, uint64_t /*unused*/) {
  return (a & ~float_sign_bit(width)) | (b & float_sign_bit(width));
}

// Any result is legal. This is that of a 24-bit multiplier.
uint64_t signed_product_of_24_bits(unsigned width, uint64_t a, uint64_t b, uint64_t /*unused*/) {
  return static_cast<uint64_t>(to_signed(a, 24) * to_signed(b, 24)) & mask_of(width);
}
uint64_t unsigned_product_of_24_bits(unsigned width, uint64_t a, uint64_t b, uint64_t /*unused*/) {
  return ((a & mask_of(24)) * (b & mask_of(24))) & mask_of(width);
}

constexpr MathRow kMathRows[] = {
    of_float<::acos>("acos"),
    of_float<::acosh>("acosh"),
    of_float<acos_pi>("acospi"),
    of_float<::asin>("asin"),
    of_float<::asinh>("asinh"),
    of_float<asin_pi>("asinpi"),
    of_float<::atan>("atan"),
    of_floats<::atan2>("atan2"),
    of_floats<atan2_pi>("atan2pi"),
    of_float<::atanh>("atanh"),
    of_float<atan_pi>("atanpi"),
    of_float<::cbrt>("cbrt"),
    of_float<::ceil>("ceil"),
    {{"copysign", "fff"}, copy_sign},
    of_float<::cos>("cos"),
    of_float<::cosh>("cosh"),
    of_float<cos_pi>("cospi"),
    of_float<::erf>("erf"),
    of_float<::erfc>("erfc"),
    of_float<::exp>("exp"),
    of_float<power_of_ten>("exp10"),
    of_float<::exp2>("exp2"),
    of_float<::expm1>("expm1"),
    {{"fabs", "ff"}, clear_sign},
    of_floats<::fdim>("fdim"),
    of_float<::floor>("floor"),
    {{"fma", "ffff"}, fused_multiply_add},
    of_floats<::fmax>("fmax"),
    of_floats<::fmin>("fmin"),
    of_floats<::fmod>("fmod"),
    {{"fneg", "ff"}, flip_sign},
    of_float<frexp_fraction>("frexp"),
    int_of_float<frexp_exponent>("frexp_exponent"),
    of_floats<::hypot>("hypot"),
    int_of_float<unbiased_exponent>("ilogb"),
    of_float_and_int<::ldexp>("ldexp"),
    of_float<::lgamma>("lgamma"),
    int_of_float<lgamma_sign>("lgamma_sign"),
    of_float<::log>("log"),
    of_float<::log10>("log10"),
    of_float<::log1p>("log1p"),
    of_float<::log2>("log2"),
    of_float<::logb>("logb"),
    of_floats<larger_magnitude>("maxmag"),
    of_floats<smaller_magnitude>("minmag"),
    {{"mul24", "iii"}, signed_product_of_24_bits},
    of_float<::nearbyint>("nearbyint"),
    {{"nextafter", "fff"}, next_after},
    of_floats<::pow>("pow"),
    of_float_and_int<integer_power>("pown"),
    of_floats<real_power>("powr"),
    of_floats<::remainder>("remainder"),
    {{"remquo_quotient", "iff"}, remquo_quotient},
    of_float<::rint>("rint"),
    of_float_and_int<integer_root>("rootn"),
    of_float<::round>("round"),
    of_float<reciprocal_root>("rsqrt"),
    of_float_and_int<::scalbn>("scalbn"),
    of_float<::sin>("sin"),
    of_float<::sinh>("sinh"),
    of_float<sin_pi>("sinpi"),
    of_float<::sqrt>("sqrt"),
    of_float<::tan>("tan"),
    of_float<::tanh>("tanh"),
    of_float<tan_pi>("tanpi"),
    of_float<::tgamma>("tgamma"),
    of_float<::trunc>("trunc"),
    {{"umul24", "iii"}, unsigned_product_of_24_bits},
};
static_assert(std::is_sorted(std::begin(kMathRows), std::end(kMathRows),
                             [](const MathRow& a, const MathRow& b) { return a.info.name < b.info.name; }));

}  // namespace

std::optional<MathFunction> math_function_named(std::string_view name) {
  const MathRow* row = std::lower_bound(std::begin(kMathRows), std::end(kMathRows), name,
                                        [](const MathRow& a, std::string_view b) { return a.info.name < b; });
  if (row == std::end(kMathRows) || row->info.name != name) return std::nullopt;
  return static_cast<MathFunction>(row - std::begin(kMathRows));
}

std::optional<MathFunction> c_math_function_named(std::string_view name) {
  if (const std::optional<MathFunction> function = math_function_named(name)) return function;
  if (!name.ends_with('f') && !name.ends_with('l')) return std::nullopt;
  return math_function_named(name.substr(0, name.size() - 1));
}

const MathInfo& info_of(MathFunction function) { return kMathRows[static_cast<size_t>(function)].info; }

uint64_t evaluate_math(MathFunction function, unsigned width, uint64_t a, uint64_t b, uint64_t c) {
  return kMathRows[static_cast<size_t>(function)].evaluate(width, a, b, c);
}

}  // namespace clverify::ir
