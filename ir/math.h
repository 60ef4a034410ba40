// The functions of Op::Math. They are exact on concrete values, and unknown functions in proofs.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace clverify::ir {

enum class MathFunction : uint16_t {};

struct MathInfo {
  std::string_view name;       // as in OpenCL C; the C library adds `f` for floats
  std::string_view signature;  // the result, then the operands: `f` for the float type, `i` for I32. ldexp is "ffi".
};

// Knows the lane-wise functions of OpenCL C and <math.h>, "fneg", and "mul24" and "umul24" outside their range.
// A second result is a function of its own: "frexp_exponent", "lgamma_sign", "remquo_quotient".
std::optional<MathFunction> math_function_named(std::string_view name);
std::optional<MathFunction> c_math_function_named(std::string_view name);  // `sqrtf` and `sqrtl` are `sqrt` too
const MathInfo& info_of(MathFunction function);

// `width` is that of the first operand.
uint64_t evaluate_math(MathFunction function, unsigned width, uint64_t a, uint64_t b, uint64_t c);

}  // namespace clverify::ir
