// The annotations of GPUVerify.
#include "models/kernel/builtins.h"
#include "models/kernel/families.h"

namespace clverify::models {
namespace builtins {
namespace {

// Hints for another tool's proof. They are never trusted, so they are never read.
constexpr std::string_view kDiscarded[] = {"__invariant",
                                           "__global_invariant",
                                           "__candidate_invariant",
                                           "__candidate_global_invariant",
                                           "__function_wide_invariant",
                                           "__function_wide_candidate_invariant",
                                           "__ensures",
                                           "__global_ensures",
                                           "__reads_from",
                                           "__writes_to",
                                           "__read_permission",
                                           "__write_permission",
                                           "__array_snapshot",
                                           "__requires_fresh_array"};

constexpr std::string_view kWithGhostArguments[] = {"__requires", "__global_requires", "__assume"};

void assume(const Invocation& call, ir::Assumption kind, Lane condition) {
  call.emit({.op = ir::Op::Assume, .immediate = static_cast<uint64_t>(kind), .operands = {condition.id}});
}

template <ir::Assumption kind>
ir::Typed assumption(const Invocation& call) {
  call.expect_count(1);
  assume(call, kind, call.condition(0));
  return call.nothing();
}

ir::Typed assertion(const Invocation& call) {
  call.expect_count(1);
  call.builder.check(Kind::Assertion, call.condition(0).id);
  return call.nothing();
}

ir::Typed implication(const Invocation& call) {
  call.expect_count(2);
  return typed({(!call.condition(0)) | call.condition(1)});
}

ir::Typed if_then_else(const Invocation& call) {
  call.expect_count(3);
  const ir::Type& type = call.type_of(1).size > call.type_of(2).size ? call.type_of(1) : call.type_of(2);
  return typed({select(call.condition(0), call.scalar(1, type), call.scalar(2, type))});
}

// A work-item that evaluates anything is enabled.
ir::Typed enabled(const Invocation& call) {
  call.expect_count(0);
  return typed({nonzero(call.int_constant(1))});
}

Lane in_other(Lane value) {
  return {value.builder, value.builder->emit(ir::Op::Other, value.scalar(), {value.id}), value.is_signed};
}
Lane is_uniform(Lane value) { return equal(value, in_other(value)); }
Lane is_distinct(Lane value) { return !is_uniform(value); }
Lane holds_in_both(Lane truth) { return truth & in_other(truth); }
Lane holds_in_at_most_one(Lane truth) { return !holds_in_both(truth); }

template <Lane (*function)(Lane)>
ir::Typed of_pair(const Invocation& call) {
  call.expect_count(1);
  return typed({function(call.name.ends_with("_int") ? call.int_at(0) : call.condition(0))});
}

Lane is_power_of_two(Lane a) { return equal(a & (a - 1), 0); }  // or zero
Lane modulo_power_of_two(Lane a, Lane b) { return a & (b - 1); }

// "__add_noovfl_unsigned_int" adds, and assumes that the sum fits that type.
std::optional<NumberType> type_of_unwrapped_sum(std::string_view name) {
  if (!drop_prefix(name, "__add_noovfl_")) return std::nullopt;
  const bool is_unsigned = drop_prefix(name, "unsigned_");
  std::optional<NumberType> type = number_type_named(name);
  if (!type || type->is_float || type->lanes != 1) return std::nullopt;
  type->is_signed = type->is_signed && !is_unsigned;
  return type;
}

Lane sum_fits(Lane a, Lane b) { return equal(add_saturated(a, b), a + b); }

ir::Typed add_without_overflow(const Invocation& call) {
  call.expect_count(2);
  const ir::Type& type = type_of_unwrapped_sum(call.name).value().in(call.builder.types());
  const Lane a = call.scalar(0, type);
  const Lane b = call.scalar(1, type);
  assume(call, ir::Assumption::Assume, a.is_signed ? sum_fits(a, b) : a <= a.largest() - b);
  return typed({a + b});
}

// Whether the arguments, as unsigned numbers, add up without overflow.
ir::Typed sum_does_not_overflow(const Invocation& call) {
  const ir::Type& type = *call.generic_type(Accepts::Integers, call.count()).lane_type();
  Lane sum = call.scalar(0, type).bits();
  Lane fits = nonzero(sum.number(1));
  for (size_t index = 1; index < call.count(); ++index) {
    const Lane term = call.scalar(index, type).bits();
    fits = fits & (sum <= sum.largest() - term);
    sum = sum + term;
  }
  return typed({fits});
}

constexpr auto kAnnotations = name_table<Expander>({
    {"__requires", assumption<ir::Assumption::Requires>},
    {"__global_requires", assumption<ir::Assumption::Requires>},
    {"__assume", assumption<ir::Assumption::Assume>},
    {"__assert", assertion},
    {"__global_assert", assertion},
    {"assert", assertion},
    {"__implies", implication},
    {"__ite", if_then_else},
    {"__enabled", enabled},
    {"__dominator_enabled", enabled},
    {"__other_int", of_pair<in_other>},
    {"__other_bool", of_pair<in_other>},
    {"__uniform_int", of_pair<is_uniform>},
    {"__uniform_bool", of_pair<is_uniform>},
    {"__distinct_int", of_pair<is_distinct>},
    {"__distinct_bool", of_pair<is_distinct>},
    {"__all", of_pair<holds_in_both>},
    {"__exclusive", of_pair<holds_in_at_most_one>},
    {"__is_pow2", lanewise<Accepts::Integers, is_power_of_two>},
    {"__mod_pow2", lanewise<Accepts::Integers, modulo_power_of_two>},
    {"__add_noovfl", sum_does_not_overflow},
});

}  // namespace

std::optional<Expander> find_annotation(std::string_view name) {
  if (type_of_unwrapped_sum(name)) return add_without_overflow;
  return look_up(kAnnotations, name);
}

}  // namespace builtins

bool is_discarded_annotation(std::string_view name) {
  return name.starts_with("__barrier_invariant") || builtins::is_one_of(builtins::kDiscarded, name);
}

bool has_ghost_arguments(std::string_view name) { return builtins::is_one_of(builtins::kWithGhostArguments, name); }

}  // namespace clverify::models
