#include "models/kernel/image.h"

#include <string>

#include "models/kernel/builtins.h"

namespace clverify::models::builtins {
namespace {

using ir::ImageQuery;

constexpr ir::Qualifiers kTexelQualifiers{.space = ir::Space::Global};

// Texels are converted as they move, so what type the host wrote is a matter for Image::check_channel_type.
ir::Flags texel_flags() {
  ir::Flags flags;
  flags.is_reinterpreted = true;
  return flags;
}

// Whether a channel order or type is one of these CLK_ macros.
Lane is_format(Lane format, std::initializer_list<std::string_view> macros) {
  Lane matches = nonzero(format.number(0));
  for (const std::string_view macro : macros) {
    matches = matches | equal(format, std::stol(std::string(kernel_macro(macro, 300).value()), nullptr, 16));
  }
  return matches;
}

Lane quantise_float(Lane value, Lane type, size_t channel) {
  const std::pair<std::string_view, int64_t> steps_of_types[] = {
      {"CLK_UNORM_INT8", 255},        {"CLK_UNORM_INT16", 65535},
      {"CLK_SNORM_INT8", 127},        {"CLK_SNORM_INT16", 32767},
      {"CLK_UNORM_INT_101010", 1023}, {"CLK_UNORM_INT_101010_2", channel == 3 ? 3 : 1023},
      {"CLK_UNORM_SHORT_555", 31},    {"CLK_UNORM_SHORT_565", channel == 1 ? 63 : 31}};
  Lane steps = value.number(0);
  for (const auto& [name, count] : steps_of_types) steps = select(is_format(type, {name}), value.number(count), steps);
  const Lane lowest = select(is_format(type, {"CLK_SNORM_INT8", "CLK_SNORM_INT16"}), value.number(-1), 0);
  const Lane normalised = math("rint", {clamp(value, lowest, 1) * steps}) / steps;
  const Lane as_half = value.converted(*value.builder->types().floating(16)).converted(value.type());
  return select(nonzero(steps), normalised, select(is_format(type, {"CLK_HALF_FLOAT"}), as_half, value));
}

Lane quantise_integer(Lane value, Lane type) {
  const auto within = [&](int64_t values) {
    return value.is_signed ? clamp(value, -values / 2, values / 2 - 1) : minimum(value, values - 1);
  };
  return select(is_format(type, {"CLK_SIGNED_INT8", "CLK_UNSIGNED_INT8"}), within(1 << 8),
                select(is_format(type, {"CLK_SIGNED_INT16", "CLK_UNSIGNED_INT16"}), within(1 << 16), value));
}

}  // namespace

Image::Image(const Invocation& call)
    : call_(call),
      handle_(call.handle(0, ir::TypeKind::Image)),
      dimensions_(call.type_of(0).name[std::string_view("image").size()] - '0'),
      is_array_(call.type_of(0).name.find("array") != std::string::npos),
      is_depth_(call.type_of(0).name.find("depth") != std::string::npos) {}

Lane Image::info(ImageQuery what) const {
  return {&call_.builder,
          call_.builder.emit(ir::Op::ImageInfo, ir::Scalar::I64, {handle_.id}, static_cast<uint64_t>(what)), true};
}

Lane Image::extent(unsigned axis) const {
  constexpr ImageQuery kExtents[] = {ImageQuery::Width, ImageQuery::Height, ImageQuery::Depth};
  return info(kExtents[axis]);
}

Lane Image::contains(const Lanes& position) const {
  Lane inside = nonzero(call_.int_constant(1));
  for (unsigned axis = 0; axis < axes(); ++axis) {
    inside = inside & (position[axis] >= 0) & (position[axis] < extent(axis));
  }
  return inside;
}

void Image::check_contains(const Lanes& position, Lane unless) const {
  if (unless.constant() == 1) return;
  Lane stray = position[0];
  for (unsigned axis = 1; axis < axes(); ++axis) {
    stray = select((position[axis] >= 0) & (position[axis] < extent(axis)), stray, position[axis]);
  }
  call_.builder.check(Kind::OutOfBounds, (unless | (!is_known()) | contains(position)).id, stray.id);
}

void Image::check_channel_type(bool wants_floats) const {
  const Lane type = info(ImageQuery::ChannelType);
  const Lane holds_integers = is_format(type, {"CLK_SIGNED_INT8", "CLK_SIGNED_INT16", "CLK_SIGNED_INT32",
                                               "CLK_UNSIGNED_INT8", "CLK_UNSIGNED_INT16", "CLK_UNSIGNED_INT32"});
  call_.builder.check(Kind::TypeMismatch, ((!is_known()) | (wants_floats ? !holds_integers : holds_integers)).id,
                      type.id);
}

Lane Image::address_of(const Lanes& position) const {
  Lane texel = position[0];
  if (axes() > 1) texel = texel + position[1] * info(ImageQuery::RowPitch);
  if (axes() > 2) texel = texel + position[2] * info(ImageQuery::SlicePitch);
  return offset_by(handle_, texel * static_cast<int64_t>(ir::kTexelBytes));
}

Lanes Image::read(const Lanes& position, const ir::Type& channel) const {
  const ir::Type& texel = *call_.builder.types().vector(&channel, channels());
  return lanes_of(call_.builder, call_.builder.load(address_of(position).id, texel, kTexelQualifiers, texel_flags()));
}

// What a later read will give: the colour rounded to the channel type, with the missing channels filled in.
Lanes Image::as_stored(const Lanes& colour) const {
  const Lane type = info(ImageQuery::ChannelType);
  const Lane order = info(ImageQuery::ChannelOrder);
  Lanes stored;
  for (const Lane& value : colour) {
    stored.push_back(value.is_float() ? quantise_float(value, type, stored.size()) : quantise_integer(value, type));
  }
  if (is_depth_) return stored;
  const Lane zero = colour[0].number(0);
  const Lane is_grey = is_format(order, {"CLK_INTENSITY", "CLK_LUMINANCE"});
  const Lane lacks_green = is_format(order, {"CLK_R", "CLK_Rx", "CLK_A", "CLK_RA"});
  const Lane lacks_blue = lacks_green | is_format(order, {"CLK_RG", "CLK_RGx"});
  const Lane lacks_alpha = is_format(
      order, {"CLK_R", "CLK_Rx", "CLK_RG", "CLK_RGx", "CLK_RGB", "CLK_RGBx", "CLK_sRGB", "CLK_sRGBx", "CLK_LUMINANCE"});
  return {select(is_format(order, {"CLK_A"}), zero, stored[0]),
          select(is_grey, stored[0], select(lacks_green, zero, stored[1])),
          select(is_grey, stored[0], select(lacks_blue, zero, stored[2])),
          select(lacks_alpha, zero.number(1), select(is_format(order, {"CLK_INTENSITY"}), stored[0], stored[3]))};
}

void Image::write(const Lanes& position, const Lanes& colour) const {
  const Lanes stored = choose(
      is_known(), [&] { return as_stored(colour); }, [&] { return colour; });
  call_.builder.store(address_of(position).id, typed(stored), kTexelQualifiers, texel_flags());
}

Lanes Image::border_colour(const ir::Type& channel) const {
  const Lane zero = call_.int_constant(0).converted(channel);
  if (is_depth_) return {zero};
  const Lane is_opaque = is_format(info(ImageQuery::ChannelOrder), {"CLK_R", "CLK_RG", "CLK_RGB", "CLK_LUMINANCE"});
  return {zero, zero, zero, select(is_opaque, zero.number(1), zero)};
}

}  // namespace clverify::models::builtins
