// <math.h> and `abs`. They are the IR's own operations, so they are exact on known values.
#include "ir/math.h"

#include "models/libc/libc.h"

namespace clverify::models::libc {
namespace {

uint8_t argument_width(Host& host) { return static_cast<uint8_t>(ir::width_of(host.argument_type(0))); }

Value apply_math(Host& host, std::string_view name) {
  const ir::MathFunction function = ir::c_math_function_named(name).value();
  const std::string_view signature = ir::info_of(function).signature;
  Value operands[3];
  for (size_t index = 0; index + 1 < signature.size(); ++index) {
    operands[index] = host.argument(index);
    if (ir::is_float(host.argument_type(index)) != (signature[index + 1] == 'f')) {
      host.unsupported("`" + std::string(host.name()) + "` is called without its declaration; include <math.h>");
    }
  }
  const uint8_t width = argument_width(host);
  const ir::Operation operation{ir::Op::Math, signature.front() == 'f' ? width : uint8_t{32}, width,
                                static_cast<uint16_t>(function)};
  return host.context().apply(operation, {operands, signature.size() - 1});
}

Value rounded_to_long(Host& host, std::string_view rounding) {
  const Value rounded = apply_math(host, rounding);
  return host.context().apply({ir::Op::FloatToSInt, 64, argument_width(host)}, {&rounded, 1});
}

Value model_abs(Host& host) {
  semantics::Context& context = host.context();
  const unsigned width = argument_width(host);
  const Value number = host.argument(0);
  if (ir::is_float(host.argument_type(0))) return apply_math(host, "fabs");
  return context.select(width, context.binary(ir::Op::SLt, width, number, Value::of(0)),
                        context.binary(ir::Op::Sub, width, Value::of(0), number), number);
}

Value model_modf(Host& host) {
  const unsigned width = argument_width(host);
  const Value whole = apply_math(host, "trunc");
  host.store(host.argument(1), host.argument_type(0), whole);
  semantics::Context& context = host.context();
  const Value number = host.argument(0);
  const Value signed_zero = context.binary(ir::Op::And, width, number, Value::of(uint64_t{1} << (width - 1)));
  return context.select(width, context.binary(ir::Op::FEq, width, number, whole), signed_zero,
                        context.binary(ir::Op::FSub, width, number, whole));
}

Value model_frexp(Host& host) {
  host.store(host.argument(1), ir::Scalar::I32, apply_math(host, "frexp_exponent"));
  return apply_math(host, "frexp");
}

// Compares the bits of the magnitude with those of infinity.
Value classify(Host& host, ir::Op comparison, bool is_negated) {
  semantics::Context& context = host.context();
  const unsigned width = argument_width(host);
  const Value infinity = Value::of(width == 32 ? 0x7f800000 : 0x7ff0000000000000);
  const Value magnitude = context.binary(ir::Op::And, width, host.argument(0), Value::of(ir::mask_of(width - 1)));
  const Value holds = context.binary(comparison, width, magnitude, infinity);
  return context.select(32, holds, Value::of(is_negated ? 0 : 1), Value::of(is_negated ? 1 : 0));
}

Value model_signbit(Host& host) {
  const Value is_negative = host.context().binary(ir::Op::SLt, argument_width(host), host.argument(0), Value::of(0));
  return host.context().apply({ir::Op::ZExt, 32, 1}, {&is_negative, 1});
}

Value model_lround(Host& host) { return rounded_to_long(host, "round"); }
Value model_lrint(Host& host) { return rounded_to_long(host, "rint"); }

constexpr Entry kMathModels[] = {
    {"abs", model_abs},
    {"labs", model_abs},
    {"llabs", model_abs},
    {"lround", model_lround},
    {"lroundf", model_lround},
    {"llround", model_lround},
    {"lrint", model_lrint},
    {"lrintf", model_lrint},
    {"modf", model_modf},
    {"modff", model_modf},
    {"frexp", model_frexp},
    {"frexpf", model_frexp},
    {"isnan", [](Host& host) { return classify(host, ir::Op::ULe, true); }},
    {"isinf", [](Host& host) { return classify(host, ir::Op::Eq, false); }},
    {"isfinite", [](Host& host) { return classify(host, ir::Op::ULt, false); }},
    {"signbit", model_signbit},
};

}  // namespace

std::span<const Entry> math_models() { return kMathModels; }

Model find_math_function(std::string_view name) {
  if (!ir::c_math_function_named(name)) return nullptr;
  return [](Host& host) { return apply_math(host, host.name()); };
}

}  // namespace clverify::models::libc
