// The geometric functions. The fast_ forms get the accurate value, which is legal.
#include <cmath>

#include "models/kernel/families.h"

namespace clverify::models::builtins {
namespace {

const ir::Type& point_type(const Invocation& call, size_t arguments) {
  call.expect_count(arguments);
  const ir::Type& type = call.generic_type(Accepts::Floats, arguments);
  if (type.lanes() > 4) call.reject_argument(0, "a vector of at most four components");
  return type;
}

// The squares may overflow or vanish where the length does not. `hypot` then finds it.
Lane length_of(const Lanes& point) {
  Lane careful = math("fabs", {point[0]});
  if (point.size() == 1) return careful;
  for (size_t i = 1; i < point.size(); ++i) careful = math("hypot", {careful, point[i]});
  const Lane squares = dot_product(point, point);
  const double tiny = squares.width() == 16 ? 1e-2 : 1e-30;
  return select((squares > tiny) & (squares < HUGE_VAL), math("sqrt", {squares}), careful);
}

ir::Typed dot(const Invocation& call) {
  call.expect_count(2);
  if (call.type_of(0).scalar == ir::Scalar::I8 && call.type_of(0).lanes() == 4) {
    return typed({dot_product(call.lanes(0), call.lanes(1, call.integer_type(8, call.type_of(1).is_signed, 4)))});
  }
  const ir::Type& type = point_type(call, 2);
  return typed({dot_product(call.lanes(0, type), call.lanes(1, type))});
}

ir::Typed cross(const Invocation& call) {
  const ir::Type& type = point_type(call, 2);
  if (type.lanes() < 3) call.reject_argument(0, "a vector of three or four components");
  const Lanes a = call.lanes(0, type);
  const Lanes b = call.lanes(1, type);
  Lanes result = {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0], a[0].number(0)};
  result.resize(type.lanes());
  return typed(result);
}

ir::Typed length(const Invocation& call) { return typed({length_of(call.lanes(0, point_type(call, 1)))}); }

ir::Typed distance(const Invocation& call) {
  point_type(call, 2);
  return typed({length_of(map_lanes(call, Accepts::Floats, [](Lane a, Lane b) { return a - b; }))});
}

// The point is first scaled so that its largest component is 1, where no square overflows or vanishes.
ir::Typed normalize(const Invocation& call) {
  const Lanes point = call.lanes(0, point_type(call, 1));
  Lane largest = point[0].number(0);
  Lane is_origin = equal(largest, 0);
  for (const Lane& lane : point) {
    largest = math("fmax", {largest, math("fabs", {lane})});
    is_origin = is_origin & equal(lane, 0);
  }
  Lanes scaled;
  for (const Lane& lane : point) {
    scaled.push_back(select(is_infinite(lane), math("copysign", {lane.number(1), lane}), lane / largest));
  }
  const Lane size = math("sqrt", {dot_product(scaled, scaled)});
  for (size_t i = 0; i < point.size(); ++i) scaled[i] = select(is_origin, point[i], scaled[i] / size);
  return typed(scaled);
}

constexpr auto kGeometricFunctions = name_table<Expander>({
    {"dot", dot},
    {"cross", cross},
    {"length", length},
    {"fast_length", length},
    {"distance", distance},
    {"fast_distance", distance},
    {"normalize", normalize},
    {"fast_normalize", normalize},
});

}  // namespace

// Integers are multiplied in 32 bits, as signed numbers if either is signed.
Lane dot_product(const Lanes& a, const Lanes& b) {
  const auto widen = [&](Lane lane) {
    return lane.is_float() ? lane : lane.resized(ir::Scalar::I32).with_sign(a[0].is_signed || b[0].is_signed);
  };
  Lane sum = widen(a[0]) * widen(b[0]);
  for (size_t i = 1; i < a.size(); ++i) sum = sum + widen(a[i]) * widen(b[i]);
  return sum;
}

std::optional<Expander> find_geometric_function(std::string_view name) { return look_up(kGeometricFunctions, name); }

}  // namespace clverify::models::builtins
