// The math functions. Most are one Op::Math. The half_ and native_ forms get the accurate value, which is legal.
#include <cmath>

#include "ir/math.h"
#include "models/kernel/families.h"

namespace clverify::models::builtins {
namespace {

std::string_view accurate_name(std::string_view name) {
  if (!drop_prefix(name, "half_")) drop_prefix(name, "native_");
  return name;
}

ir::Typed call_math_function(const Invocation& call) {
  const std::string_view name = accurate_name(call.name);
  const std::string_view parameters = ir::info_of(ir::math_function_named(name).value()).signature.substr(1);
  call.expect_count(parameters.size());
  const ir::Type& type = call.generic_type(Accepts::Floats, parameters.rfind('f') + 1);
  std::vector<Lanes> operands(type.lanes());
  for (size_t index = 0; index < parameters.size(); ++index) {
    const Lanes lanes = call.lanes(index, parameters[index] == 'f' ? type : call.integer_type(32, true, type.lanes()));
    for (size_t lane = 0; lane < lanes.size(); ++lane) operands[lane].push_back(lanes[lane]);
  }
  Lanes result;
  for (const Lanes& of_lane : operands) result.push_back(math(name, std::span(of_lane.data(), of_lane.size())));
  return typed(result);
}

Lane multiply_add(Lane a, Lane b, Lane c) { return a * b + c; }
Lane quotient(Lane a, Lane b) { return a / b; }
Lane reciprocal(Lane a) { return a.number(1) / a; }

ir::Typed not_a_number(const Invocation& call) {
  call.expect_count(1);
  const ir::Type& code = call.generic_type(Accepts::Integers, 1);
  const ir::Type& type = call.float_type(code.scalar == ir::Scalar::I8 ? 32 : ir::width_of(code.scalar));
  return typed(Lanes(code.lanes(), {&call.builder, call.builder.float_constant(type.scalar, NAN)}));
}

// For the functions that store a second result through their last argument.
struct TwoResults {
  Lane returned;
  Lane stored;
};

Lane signed_zero(Lane a) { return math("copysign", {a.number(0), a}); }

TwoResults fraction_and_floor(Lane a, Lane /*unused*/) {
  const Lane whole = math("floor", {a});
  const Lane below_one = math("nextafter", {a.number(1), a.number(0)});
  return {select(is_infinite(a) | equal(a, 0), signed_zero(a), minimum(a - whole, below_one)), whole};
}

TwoResults fraction_and_truncation(Lane a, Lane /*unused*/) {
  const Lane whole = math("trunc", {a});
  return {math("copysign", {select(is_infinite(a), a.number(0), a - whole), a}), whole};
}

TwoResults sine_and_cosine(Lane a, Lane /*unused*/) { return {math("sin", {a}), math("cos", {a})}; }
TwoResults fraction_and_exponent(Lane a, Lane /*unused*/) { return {math("frexp", {a}), math("frexp_exponent", {a})}; }

TwoResults log_gamma_and_sign(Lane a, Lane /*unused*/) {
  const Lane is_pole = (a <= 0) & equal(math("floor", {a}), a);
  return {math("lgamma", {a}), select(!is_pole, math("lgamma_sign", {a}), 0)};
}

TwoResults remainder_and_quotient(Lane a, Lane b) {
  return {math("remainder", {a, b}), math("remquo_quotient", {a, b})};
}

template <TwoResults (*function)(Lane, Lane), size_t operands = 1>
ir::Typed with_second_result(const Invocation& call) {
  call.expect_count(operands + 1);
  call.pointer(operands);
  // A pointer to floats settles the overload, as in `modf(1.5, &whole)`.
  const ir::Type& pointee = *call.type_of(operands).element;
  const ir::Type& of_operands = call.generic_type(Accepts::Floats, operands);
  const ir::Type& type = ir::is_float(pointee.scalar) && of_operands.lanes() == 1 ? pointee : of_operands;
  const Lanes first = call.lanes(0, type);
  const Lanes last = call.lanes(operands - 1, type);
  Lanes returned;
  Lanes stored;
  for (size_t i = 0; i < first.size(); ++i) {
    const TwoResults results = function(first[i], last[i]);
    returned.push_back(results.returned);
    stored.push_back(results.stored);
  }
  call.store(operands, stored, call.size_constant(0));
  return typed(returned);
}

constexpr auto kComposedMathFunctions = name_table<Expander>({
    {"mad", lanewise<Accepts::Floats, multiply_add>},
    {"half_divide", lanewise<Accepts::Floats, quotient>},
    {"native_divide", lanewise<Accepts::Floats, quotient>},
    {"half_recip", lanewise<Accepts::Floats, reciprocal>},
    {"native_recip", lanewise<Accepts::Floats, reciprocal>},
    {"nan", not_a_number},
    {"fract", with_second_result<fraction_and_floor>},
    {"modf", with_second_result<fraction_and_truncation>},
    {"sincos", with_second_result<sine_and_cosine>},
    {"frexp", with_second_result<fraction_and_exponent>},
    {"lgamma_r", with_second_result<log_gamma_and_sign>},
    {"remquo", with_second_result<remainder_and_quotient, 2>},
});

constexpr std::string_view kWithFastForms[] = {"cos",   "exp",  "exp2",  "exp10", "log",  "log2",
                                               "log10", "powr", "rsqrt", "sin",   "sqrt", "tan"};

// These are in ir/math.h, but not in OpenCL C.
constexpr std::string_view kNotInOpenCl[] = {"fneg",   "frexp_exponent",  "lgamma_sign", "nearbyint",
                                             "scalbn", "remquo_quotient", "umul24"};

}  // namespace

std::optional<Expander> find_math_function(std::string_view name) {
  if (const std::optional<Expander> composed = look_up(kComposedMathFunctions, name)) return composed;
  const bool is_plain = ir::math_function_named(name) && !is_one_of(kNotInOpenCl, name);
  if (is_plain || is_one_of(kWithFastForms, accurate_name(name))) return call_math_function;
  return std::nullopt;
}

}  // namespace clverify::models::builtins
