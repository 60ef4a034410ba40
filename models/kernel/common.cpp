// The common functions. `min`, `max` and `clamp` serve integers too.
#include <numbers>

#include "models/kernel/families.h"

namespace clverify::models::builtins {
namespace {

Lane to_degrees(Lane radians) { return radians * (180 / std::numbers::pi); }
Lane to_radians(Lane degrees) { return degrees * (std::numbers::pi / 180); }
Lane blend(Lane a, Lane b, Lane weight) { return a + (b - a) * weight; }
Lane step(Lane edge, Lane a) { return select(a < edge, a.number(0), 1); }

Lane clamp_between(Lane a, Lane low, Lane high) {
  const Lane clamped = clamp(a, low, high);
  return a.is_float() ? clamped : where_specified(low <= high, clamped, {a, low, high});
}

Lane smooth_step(Lane low, Lane high, Lane a) {
  const Lane t = clamp((a - low) / (high - low), 0, 1);
  return t * t * (t.number(3) - t * 2);
}

// A zero keeps its sign, and a NaN gives 0.
Lane sign(Lane a) { return select(a > 0, a.number(1), select(a < 0, a.number(-1), select(equal(a, 0), a, 0))); }

constexpr auto kCommonFunctions = name_table<Expander>({
    {"min", lanewise<Accepts::Numbers, minimum>},
    {"max", lanewise<Accepts::Numbers, maximum>},
    {"clamp", lanewise<Accepts::Numbers, clamp_between>},
    {"degrees", lanewise<Accepts::Floats, to_degrees>},
    {"radians", lanewise<Accepts::Floats, to_radians>},
    {"mix", lanewise<Accepts::Floats, blend>},
    {"step", lanewise<Accepts::Floats, step>},
    {"smoothstep", lanewise<Accepts::Floats, smooth_step>},
    {"sign", lanewise<Accepts::Floats, sign>},
});

}  // namespace

std::optional<Expander> find_common_function(std::string_view name) { return look_up(kCommonFunctions, name); }

}  // namespace clverify::models::builtins
