#include "ir/evaluate.h"

#include <gtest/gtest.h>

#include <cfenv>
#include <cmath>
#include <random>

#include "ir/math.h"

namespace clverify::ir {
namespace {

uint64_t at_width(Op op, unsigned width, int64_t a, int64_t b = 0) {
  const auto narrow = static_cast<uint8_t>(width);
  return evaluate({op, narrow, narrow}, a & mask_of(width), b & mask_of(width));
}

TEST(Evaluate, DivisionIsTotalAsInSmtLib) {
  for (const unsigned width : {1U, 3U, 5U}) {
    const int64_t half = int64_t{1} << (width - 1);
    for (int64_t a = -half; a < half; ++a) {
      for (int64_t b = -half; b < half; ++b) {
        EXPECT_EQ(at_width(Op::SDiv, width, a, b), (b != 0 ? a / b : a < 0 ? 1 : -1) & mask_of(width));
        EXPECT_EQ(at_width(Op::SRem, width, a, b), (b != 0 ? a % b : a) & mask_of(width));
        EXPECT_EQ(at_width(Op::SMulHigh, width, a, b), (a * b >> width) & mask_of(width));
      }
    }
  }
  EXPECT_EQ(at_width(Op::UDiv, 64, 7, 0), ~uint64_t{0});
  EXPECT_EQ(at_width(Op::URem, 64, 7, 0), 7U);
  EXPECT_EQ(at_width(Op::SDiv, 64, INT64_MIN, -1), uint64_t{1} << 63);
  EXPECT_EQ(at_width(Op::CountLeadingZeros, 13, 0), 13U);
  EXPECT_EQ(at_width(Op::CountTrailingZeros, 13, 0), 13U);
}

TEST(Evaluate, EveryHalfRoundTripsAndRoundsToItsNeighbours) {
  for (uint64_t bits = 0; bits < 0x7bff; ++bits) {
    const double middle = (to_double(bits, 16) + to_double(bits + 1, 16)) / 2;
    ASSERT_EQ(from_double(-to_double(bits, 16), 16), bits | 0x8000);
    ASSERT_EQ(from_double(middle, 16), bits + bits % 2);
    ASSERT_EQ(from_double(middle, 16, Rounding::Up), bits + 1);
    ASSERT_EQ(from_double(-middle, 16, Rounding::Up), bits | 0x8000);
  }
  EXPECT_EQ(to_double(0x3c00, 16), 1.0);
  EXPECT_EQ(from_double(65520, 16), 0x7c00U);
  EXPECT_EQ(from_double(1e9, 16, Rounding::TowardZero), 0x7bffU);
}

TEST(Evaluate, ConversionsRoundAsTheProcessorDoes) {
  std::mt19937_64 random(1);
  constexpr int kModes[] = {FE_TONEAREST, FE_TOWARDZERO, FE_UPWARD, FE_DOWNWARD};
  for (int round = 0; round < 4000; ++round) {
    const auto mode = static_cast<uint16_t>(round % 4);
    const volatile int64_t integer = static_cast<int64_t>(random()) >> (random() % 64);
    const volatile double real = std::ldexp(static_cast<double>(integer), static_cast<int>(random() % 400) - 250);
    std::fesetround(kModes[mode]);
    const volatile auto from_integer = static_cast<float>(integer);
    const volatile auto from_real = static_cast<float>(real);
    std::fesetround(FE_TONEAREST);
    ASSERT_EQ(evaluate({Op::SIntToFloat, 32, 64, mode}, integer), from_double(from_integer, 32));
    ASSERT_EQ(evaluate({Op::FConvert, 32, 64, mode}, from_double(real, 64)), from_double(from_real, 32));
  }
}

TEST(Evaluate, FloatsSaturateAsIntegers) {
  const auto convert = [](Op op, uint8_t width, double value) {
    return evaluate({op, width, 64, static_cast<uint16_t>(Rounding::TowardZero)}, from_double(value, 64));
  };
  EXPECT_EQ(convert(Op::FloatToSInt, 64, 1e30), uint64_t{INT64_MAX});
  EXPECT_EQ(convert(Op::FloatToSInt, 8, -129), 0x80U);
  EXPECT_EQ(convert(Op::FloatToSInt, 8, -1.9), 0xffU);
  EXPECT_EQ(convert(Op::FloatToUInt, 32, -1), 0U);
  EXPECT_EQ(convert(Op::FloatToUInt, 64, 0x1p63), uint64_t{1} << 63);
  EXPECT_EQ(convert(Op::FloatToSInt, 32, NAN), 0U);
}

TEST(Evaluate, NegationKeepsThePayloadOfANan) {
  EXPECT_EQ(evaluate_math(math_function_named("fneg").value(), 32, 0x7f800001, 0, 0), 0xff800001U);
  EXPECT_FALSE(math_function_named("sinf"));
}

}  // namespace
}  // namespace clverify::ir
