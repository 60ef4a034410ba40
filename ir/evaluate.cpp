// Floats of every width are computed as doubles and rounded once more. A double has over twice a float's precision,
// so for + - * / that gives the correctly rounded result.
#include "ir/evaluate.h"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <limits>

#include "ir/math.h"
#include "support/error.h"

namespace clverify::ir {
namespace {

static_assert(std::numeric_limits<long double>::digits >= 64, "a long double must hold every 64-bit integer");

struct FloatFormat {
  int precision;
  int min_exponent;
  double largest;
};

constexpr FloatFormat float_format(unsigned width) {
  if (width == 16) return {11, -14, 65504.0};
  return width == 32 ? FloatFormat{24, -126, FLT_MAX} : FloatFormat{53, -1022, DBL_MAX};
}

template <class Float>
Float round_to_integer(Float value, Rounding rounding) {
  switch (rounding) {
    case Rounding::TowardZero:
      return std::trunc(value);
    case Rounding::Up:
      return std::ceil(value);
    case Rounding::Down:
      return std::floor(value);
    default:
      return std::nearbyint(value);
  }
}

// The number of that format which `value` rounds to.
double round_to_format(long double value, FloatFormat format, Rounding rounding) {
  if (value == 0 || !std::isfinite(value)) return static_cast<double>(value);
  const int last_place = std::max(std::ilogb(value), format.min_exponent) - (format.precision - 1);
  const long double rounded = std::ldexp(round_to_integer(std::ldexp(value, -last_place), rounding), last_place);
  if (std::fabs(rounded) <= format.largest) return static_cast<double>(rounded);
  const bool overflows = rounding == Rounding::NearestEven || rounding == (value > 0 ? Rounding::Up : Rounding::Down);
  return std::copysign(overflows ? HUGE_VAL : format.largest, value > 0 ? 1.0 : -1.0);
}

double decode_half(uint64_t bits) {
  const int exponent = static_cast<int>((bits >> 10) & 0x1f);
  const auto fraction = static_cast<double>(bits & 0x3ff);
  const double sign = (bits & 0x8000) != 0 ? -1.0 : 1.0;
  if (exponent == 0x1f) return std::copysign(fraction == 0 ? HUGE_VAL : NAN, sign);
  return sign * (exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(fraction + 1024, exponent - 25));
}

// `value` is exactly a half.
uint64_t encode_half(double value) {
  const uint64_t sign = std::signbit(value) ? 0x8000 : 0;
  if (std::isnan(value)) return sign | 0x7e00;
  if (std::isinf(value)) return sign | 0x7c00;
  if (value == 0) return sign;
  const int exponent = std::max(std::ilogb(value), -14);
  // The leading bit of a normal number carries into the exponent field.
  const auto significand = static_cast<uint64_t>(std::ldexp(std::fabs(value), 10 - exponent));
  return sign | ((static_cast<uint64_t>(exponent + 14) << 10) + significand);
}

uint64_t integer_to_float(long double value, unsigned width, Rounding rounding) {
  if (rounding == Rounding::NearestEven && width == 32) return std::bit_cast<uint32_t>(static_cast<float>(value));
  if (rounding == Rounding::NearestEven && width == 64) return std::bit_cast<uint64_t>(static_cast<double>(value));
  return from_double(round_to_format(value, float_format(width), rounding), width);
}

uint64_t float_to_integer(double value, unsigned width, bool is_signed, Rounding rounding) {
  if (std::isnan(value)) return 0;
  const double rounded = round_to_integer(value, rounding);
  const uint64_t largest = mask_of(is_signed ? width - 1 : width);
  const double limit = 2 * static_cast<double>(uint64_t{1} << (width - 1)) / (is_signed ? 2 : 1);
  if (rounded >= limit) return largest;
  if (!is_signed) return rounded <= 0 ? 0 : static_cast<uint64_t>(rounded);
  if (rounded <= -limit) return largest + 1;
  return static_cast<uint64_t>(static_cast<int64_t>(rounded)) & mask_of(width);
}

uint64_t unsigned_quotient(uint64_t a, uint64_t b) { return b == 0 ? ~uint64_t{0} : a / b; }
uint64_t unsigned_remainder(uint64_t a, uint64_t b) { return b == 0 ? a : a % b; }
uint64_t negate_if(bool condition, uint64_t value) { return condition ? 0 - value : value; }

// Not yet masked to the width.
uint64_t evaluate_integer(Op op, unsigned width, uint64_t a, uint64_t b) {
  const int64_t signed_a = to_signed(a, width);
  const int64_t signed_b = to_signed(b, width);
  const uint64_t magnitude_a = negate_if(signed_a < 0, static_cast<uint64_t>(signed_a));
  const uint64_t magnitude_b = negate_if(signed_b < 0, static_cast<uint64_t>(signed_b));
  switch (op) {
    case Op::UDiv:
      return unsigned_quotient(a, b);
    case Op::URem:
      return unsigned_remainder(a, b);
    case Op::SDiv:
      return negate_if((signed_a < 0) != (signed_b < 0), unsigned_quotient(magnitude_a, magnitude_b));
    case Op::SRem:
      return negate_if(signed_a < 0, unsigned_remainder(magnitude_a, magnitude_b));
    case Op::UMulHigh:
      return static_cast<uint64_t>((static_cast<__uint128_t>(a) * b) >> width);
    case Op::SMulHigh:
      return static_cast<uint64_t>((static_cast<__int128_t>(signed_a) * signed_b) >> width);
    case Op::CountLeadingZeros:
      return width - std::bit_width(a);
    case Op::CountTrailingZeros:
      return a == 0 ? width : std::countr_zero(a);
    case Op::PopCount:
      return std::popcount(a);
    default:
      broken_invariant("evaluate: not a pure operation");
  }
}

}  // namespace

double to_double(uint64_t bits, unsigned width) {
  if (width == 32) return std::bit_cast<float>(static_cast<uint32_t>(bits));
  return width == 64 ? std::bit_cast<double>(bits) : decode_half(bits);
}

uint64_t from_double(double value, unsigned width, Rounding rounding) {
  if (width == 64) return std::bit_cast<uint64_t>(value);
  if (width == 16 || rounding != Rounding::NearestEven) value = round_to_format(value, float_format(width), rounding);
  return width == 16 ? encode_half(value) : std::bit_cast<uint32_t>(static_cast<float>(value));
}

uint64_t identity_of(const Instruction& collective) {
  const unsigned width = width_of(collective.type);
  const bool is_real = is_float(collective.type);
  const uint64_t ones = mask_of(width);
  const uint64_t largest = collective.flags.is_signed ? ones >> 1 : ones;
  switch (collective.combine) {
    case Combine::Mul:
      return is_real ? from_double(1, width) : 1;
    case Combine::Min:
      return is_real ? from_double(HUGE_VAL, width) : largest;
    case Combine::Max:
      return is_real ? from_double(-HUGE_VAL, width) : ones ^ largest;
    case Combine::And:
      return ones;
    default:
      return 0;
  }
}

uint64_t evaluate_uncommon(Operation operation, uint64_t a, uint64_t b, uint64_t c) {
  const unsigned width = operation.operand_width;
  const auto rounding = static_cast<Rounding>(operation.immediate);
  switch (operation.op) {
    case Op::FAdd:
      return from_double(to_double(a, width) + to_double(b, width), width);
    case Op::FSub:
      return from_double(to_double(a, width) - to_double(b, width), width);
    case Op::FMul:
      return from_double(to_double(a, width) * to_double(b, width), width);
    case Op::FDiv:
      return from_double(to_double(a, width) / to_double(b, width), width);
    case Op::FEq:
      return to_double(a, width) == to_double(b, width) ? 1 : 0;
    case Op::FLt:
      return to_double(a, width) < to_double(b, width) ? 1 : 0;
    case Op::FLe:
      return to_double(a, width) <= to_double(b, width) ? 1 : 0;
    case Op::FConvert:
      return from_double(to_double(a, width), operation.width, rounding);
    case Op::SIntToFloat:
      return integer_to_float(static_cast<long double>(to_signed(a, width)), operation.width, rounding);
    case Op::UIntToFloat:
      return integer_to_float(static_cast<long double>(a), operation.width, rounding);
    case Op::FloatToSInt:
    case Op::FloatToUInt:
      return float_to_integer(to_double(a, width), operation.width, operation.op == Op::FloatToSInt, rounding);
    case Op::Math:
      return evaluate_math(static_cast<MathFunction>(operation.immediate), width, a, b, c);
    default:
      return evaluate_integer(operation.op, width, a, b) & mask_of(operation.width);
  }
}

}  // namespace clverify::ir
