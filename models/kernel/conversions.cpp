// convert_TYPE and as_TYPE. A float that is out of range saturates even without `_sat`, which is one legal result.
#include <fmt/core.h>

#include "models/kernel/families.h"

namespace clverify::models::builtins {
namespace {

struct ConversionName {
  NumberType target;
  bool saturates = false;
  std::optional<ir::Rounding> rounding;
};

std::optional<ConversionName> parse_conversion(std::string_view name) {
  if (!drop_prefix(name, "convert_")) return std::nullopt;
  const std::optional<ir::Rounding> rounding = drop_rounding_suffix(name);
  const bool saturates = drop_suffix(name, "_sat");
  const std::optional<NumberType> target = number_type_named(name);
  if (!target || (saturates && target->is_float)) return std::nullopt;
  return ConversionName{*target, saturates, rounding};
}

// Brings an integer into the range of another integer type.
Lane saturate(Lane value, const ir::Type& target) {
  const unsigned value_bits = value.width() - (value.is_signed ? 1 : 0);
  const unsigned target_bits = ir::width_of(target.scalar) - (target.is_signed ? 1 : 0);
  if (target_bits >= value_bits) return value.is_signed && !target.is_signed ? maximum(value, 0) : value;
  const auto largest = static_cast<int64_t>((uint64_t{1} << target_bits) - 1);
  return value.is_signed ? clamp(value, target.is_signed ? -largest - 1 : 0, largest) : minimum(value, largest);
}

ir::Typed convert(const Invocation& call) {
  call.expect_count(1);
  const ConversionName conversion = parse_conversion(call.name).value();
  const ir::Type& target = conversion.target.in(call.builder.types());
  Lanes lanes = call.lanes(0, call.generic_type(Accepts::Numbers, 1));
  if (lanes.size() == 1) lanes.resize(target.lanes(), Lane(lanes[0]));
  if (lanes.size() != target.lanes()) call.reject_argument(0, fmt::format("a value of {} components", target.lanes()));
  for (Lane& lane : lanes) {
    if (conversion.saturates && !lane.is_float()) lane = saturate(lane, target);
    lane = lane.converted(*target.lane_type(), conversion.rounding);
  }
  return typed(lanes);
}

ir::Typed reinterpret(const Invocation& call) {
  call.expect_count(1);
  const ir::Type& target = number_type_named(call.name.substr(3)).value().in(call.builder.types());
  const ir::Type& source = call.type_of(0);
  if (source.size != target.size) call.reject_argument(0, fmt::format("a value of {} bytes", target.size));
  if (source.kind == ir::TypeKind::Pointer) {
    const Lane address{&call.builder, call.builder.emit(ir::Op::PointerToInt, ir::Scalar::I64, {call.pointer(0).id})};
    return typed(regroup({address}, target));
  }
  return typed(regroup(source.kind == ir::TypeKind::Bool ? call.lanes(0, target) : call.lanes(0), target));
}

}  // namespace

std::optional<ir::Rounding> drop_rounding_suffix(std::string_view& name) {
  if (drop_suffix(name, "_rte")) return ir::Rounding::NearestEven;
  if (drop_suffix(name, "_rtz")) return ir::Rounding::TowardZero;
  if (drop_suffix(name, "_rtp")) return ir::Rounding::Up;
  if (drop_suffix(name, "_rtn")) return ir::Rounding::Down;
  return std::nullopt;
}

// The device is little-endian. The missing fourth lane of a source holds anything.
Lanes regroup(const Lanes& source, const ir::Type& target) {
  const unsigned source_width = source[0].width();
  const unsigned target_width = ir::width_of(target.scalar);
  const ir::Scalar target_bits = source[0].builder->types().integer(target_width, false)->scalar;
  Lanes padded = source;
  if (source.size() == 3) padded.push_back({source[0].builder, source[0].builder->unspecified(source[0].number(0).id)});
  Lanes result;
  for (unsigned first_bit = 0; result.size() < target.lanes(); first_bit += target_width) {
    Lane lane = padded[first_bit / source_width];
    if (source_width != target_width) lane = (lane.bits() >> (first_bit % source_width)).resized(target_bits);
    for (unsigned bit = source_width; bit < target_width; bit += source_width) {
      lane = lane | (padded[(first_bit + bit) / source_width].bits().resized(target_bits) << bit);
    }
    result.push_back(lane.reinterpreted(*target.lane_type()));
  }
  return result;
}

std::optional<Expander> find_conversion(std::string_view name) {
  if (parse_conversion(name)) return convert;
  if (drop_prefix(name, "as_") && number_type_named(name)) return reinterpret;
  return std::nullopt;
}

}  // namespace clverify::models::builtins
