// The relational functions. Truth is 1 for scalars, and the top bit, or all bits, in the lane of a vector.
#include <cfloat>
#include <cmath>

#include "models/kernel/families.h"

namespace clverify::models::builtins {
namespace {

Lane top_bit(Lane a) { return a.bits().with_sign(true) < 0; }

Lane are_unequal(Lane a, Lane b) { return !equal(a, b); }
Lane is_greater(Lane a, Lane b) { return a > b; }
Lane is_greater_or_equal(Lane a, Lane b) { return a >= b; }
Lane is_less(Lane a, Lane b) { return a < b; }
Lane is_less_or_equal(Lane a, Lane b) { return a <= b; }
Lane is_less_or_greater(Lane a, Lane b) { return (a < b) | (a > b); }
Lane are_ordered(Lane a, Lane b) { return equal(a, a) & equal(b, b); }
Lane are_unordered(Lane a, Lane b) { return !are_ordered(a, b); }
Lane is_finite(Lane a) { return math("fabs", {a}) < HUGE_VAL; }
Lane is_nan(Lane a) { return !equal(a, a); }

Lane is_normal(Lane a) {
  const double least_wide = a.width() == 32 ? FLT_MIN : DBL_MIN;
  return is_finite(a) & (math("fabs", {a}) >= (a.width() == 16 ? 0x1p-14 : least_wide));
}

template <auto predicate>
ir::Typed test_floats(const Invocation& call) {
  Lanes truths = map_lanes(call, Accepts::Floats, predicate);
  const ir::Scalar lane_scalar = call.generic_type(Accepts::Floats, call.count()).scalar;
  const ir::Scalar mask_scalar = call.integer_type(ir::width_of(lane_scalar), true).scalar;
  const Lane yes = truths.size() == 1 ? call.int_constant(1) : call.int_constant(-1).resized(mask_scalar);
  for (Lane& truth : truths) truth = select(truth, yes, 0);
  return typed(truths);
}

template <bool needs_all>
ir::Typed test_top_bits(const Invocation& call) {
  const Lanes bits = map_lanes(call, Accepts::Integers, top_bit);
  Lane result = bits[0];
  for (size_t i = 1; i < bits.size(); ++i) result = needs_all ? result & bits[i] : result | bits[i];
  return typed({select(result, call.int_constant(1), 0)});
}

Lane select_bits(Lane a, Lane b, Lane mask) {
  return ((a.bits() & ~mask.bits()) | (b.bits() & mask.bits())).reinterpreted(a.type());
}

ir::Typed select_lanes(const Invocation& call) {
  call.expect_count(3);
  const ir::Type& mask = call.type_of(2);
  const ir::Type* type = &call.generic_type(Accepts::Numbers, 2);
  if (type->lanes() == 1 && mask.lanes() == 1) {
    return typed({select(call.condition(2), call.scalar(1, *type), call.scalar(0, *type))});
  }
  if (type->lanes() == 1) {
    type = type->scalar == mask.scalar || type->kind == ir::TypeKind::Float
               ? call.builder.types().vector(type, mask.lanes())
               : &mask;
  }
  const Lanes choices = call.lanes(2, call.integer_type(ir::width_of(type->scalar), mask.is_signed, type->lanes()));
  const Lanes if_set = call.lanes(1, *type);
  Lanes result = call.lanes(0, *type);
  for (size_t i = 0; i < result.size(); ++i) result[i] = select(top_bit(choices[i]), if_set[i], result[i]);
  return typed(result);
}

constexpr auto kRelationalFunctions = name_table<Expander>({
    {"isequal", test_floats<equal>},
    {"isnotequal", test_floats<are_unequal>},
    {"isgreater", test_floats<is_greater>},
    {"isgreaterequal", test_floats<is_greater_or_equal>},
    {"isless", test_floats<is_less>},
    {"islessequal", test_floats<is_less_or_equal>},
    {"islessgreater", test_floats<is_less_or_greater>},
    {"isordered", test_floats<are_ordered>},
    {"isunordered", test_floats<are_unordered>},
    {"isfinite", test_floats<is_finite>},
    {"isinf", test_floats<is_infinite>},
    {"isnan", test_floats<is_nan>},
    {"isnormal", test_floats<is_normal>},
    {"signbit", test_floats<top_bit>},
    {"any", test_top_bits<false>},
    {"all", test_top_bits<true>},
    {"bitselect", lanewise<Accepts::Numbers, select_bits>},
    {"select", select_lanes},
});

}  // namespace

std::optional<Expander> find_relational_function(std::string_view name) { return look_up(kRelationalFunctions, name); }

}  // namespace clverify::models::builtins
