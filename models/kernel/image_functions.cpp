// read_image, write_image and the image queries, with the addressing and filtering rules of samplers.
//
// A sampler turns each coordinate into one texel index, or two to blend. Every mode but CLAMP and NONE ends by
// clamping the index, so the access is in bounds even to a proof that knows nothing about floats.
#include "models/kernel/families.h"
#include "models/kernel/image.h"

namespace clverify::models::builtins {
namespace {

// The fields of a sampler, as macros.cpp encodes them.
struct Sampler {
  Lane bits;

  Lane is_normalised() const { return nonzero(bits & 1); }
  Lane is_linear() const { return nonzero(bits & 0x20); }
  Lane has_no_addressing() const { return addresses_by(0); }
  Lane has_border() const { return addresses_by(0) | addresses_by(4); }
  Lane repeats() const { return addresses_by(6); }
  Lane mirrors() const { return addresses_by(8); }

 private:
  Lane addresses_by(int64_t mode) const { return equal(bits & 0xe, mode); }
};

// Lazily picks one of two lanes, so that a constant sampler costs no dead instructions.
Lane pick(Lane condition, const std::function<Lane()>& then, Lane otherwise) {
  return condition.constant() == 0 ? otherwise : select(condition, then(), otherwise);
}

Lane to_index(Lane coordinate, ir::Rounding rounding = ir::Rounding::Down) {
  return coordinate.converted(*coordinate.builder->types().integer(32, true), rounding).resized(ir::Scalar::I64);
}

class Sampling {
 public:
  Sampling(const Image& image, Sampler sampler, const ir::Type& channel)
      : image_(image), sampler_(sampler), channel_(channel) {}

  Lanes nearest_position(const Lanes& coordinates) const {
    Lanes position;
    for (unsigned axis = 0; axis < image_.dimensions(); ++axis) {
      position.push_back(address(to_index(in_texels(coordinates[axis], axis)), axis));
    }
    add_layer(position, coordinates);
    return position;
  }

  Lanes nearest(const Lanes& position) const {
    image_.check_contains(position, !sampler_.has_no_addressing());
    return fetch(position);
  }

  // A read is undefined if it strays with no addressing mode, or if its sampler does not suit it.
  Lanes where_defined(Lanes colour, const Lanes& position, bool has_float_coordinates) const {
    Lane is_undefined = (sampler_.repeats() | sampler_.mirrors()) & !sampler_.is_normalised();
    if (!has_float_coordinates) is_undefined = is_undefined | sampler_.is_normalised();
    if (!has_float_coordinates || channel_.kind != ir::TypeKind::Float)
      is_undefined = is_undefined | sampler_.is_linear();
    is_undefined = is_undefined | (sampler_.has_no_addressing() & !image_.contains(position));
    for (Lane& channel : colour) channel = where_specified(!is_undefined, channel, position);
    return colour;
  }

  Lanes linear(const Lanes& coordinates) const {
    Lanes sum(image_.channels(), coordinates[0].number(0));
    for (unsigned corner = 0; corner < 1U << image_.dimensions(); ++corner) {
      Lanes position;
      Lane weight = coordinates[0].number(1);
      for (unsigned axis = 0; axis < image_.dimensions(); ++axis) {
        const Lane from_centre = in_texels(coordinates[axis], axis) - 0.5;
        const Lane fraction = from_centre - math("floor", {from_centre});
        const unsigned step = (corner >> axis) & 1;
        position.push_back(address(to_index(from_centre) + step, axis));
        weight = weight * (step == 1 ? fraction : fraction.number(1) - fraction);
      }
      add_layer(position, coordinates);
      const Lanes texel = fetch(position);
      for (size_t i = 0; i < sum.size(); ++i) sum[i] = sum[i] + weight * texel[i];
    }
    return sum;
  }

 private:
  Lanes fetch(const Lanes& position) const {
    return choose((!sampler_.has_border()) | image_.contains(position), [&] { return image_.read(position, channel_); },
                  [&] { return image_.border_colour(channel_); });
  }

  Lane in_texels(Lane s, unsigned axis) const {
    if (!s.is_float()) return s;
    const auto scaled = [&] {
      const Lane repeated = pick(
          sampler_.repeats(), [&] { return s - math("floor", {s}); }, s);
      const auto mirrored = [&] { return math("fabs", {s - math("rint", {s * 0.5}) * 2}); };
      return pick(sampler_.mirrors(), mirrored, repeated) * image_.extent(axis).converted(s.type());
    };
    return pick(sampler_.is_normalised(), scaled, s);
  }

  Lane address(Lane index, unsigned axis) const {
    const Lane extent = image_.extent(axis);
    const auto wrapped = [&] {
      return select(index < 0, index + extent, select(index < extent, index, index - extent));
    };
    const auto clamped = [&] { return clamp(pick(sampler_.repeats(), wrapped, index), 0, extent - 1); };
    return pick(!sampler_.has_border(), clamped, index);
  }

  void add_layer(Lanes& position, const Lanes& coordinates) const {
    const unsigned axis = image_.dimensions();
    if (axis == image_.axes()) return;
    position.push_back(clamp(to_index(coordinates[axis], ir::Rounding::NearestEven), 0, image_.extent(axis) - 1));
  }

  const Image& image_;
  Sampler sampler_;
  const ir::Type& channel_;
};

// The type of one channel of the colour, by the end of the function's name.
const ir::Type& colour_type(const Invocation& call) {
  if (call.name.back() == 'i') return call.integer_type(32, !call.name.ends_with("ui"));
  return call.float_type(call.name.back() == 'h' ? 16 : 32);
}

const ir::Type& stored_type(const Invocation& call) {
  return colour_type(call).kind == ir::TypeKind::Float ? call.float_type(32) : colour_type(call);
}

Lanes coordinates_at(const Invocation& call, size_t index, const Image& image, bool may_be_floats) {
  const unsigned lanes = image.axes() == 3 ? 4 : image.axes();
  const bool are_floats = may_be_floats && ir::is_float(call.type_of(index).scalar);
  return call.lanes(index, are_floats ? call.float_type(32, lanes) : call.integer_type(32, true, lanes));
}

// Without a sampler, even the layer of an array is taken as it is.
Lanes whole_position(const Invocation& call, const Image& image) {
  Lanes position = coordinates_at(call, 1, image, false);
  position.resize(image.axes());
  for (Lane& coordinate : position) coordinate = to_index(coordinate);
  return position;
}

Lanes read_unsampled(const Invocation& call, const Image& image) {
  const Sampling sampling(image, {call.int_constant(0)}, stored_type(call));
  const Lanes position = whole_position(call, image);
  return sampling.where_defined(sampling.nearest(position), position, false);
}

Lanes read_sampled(const Invocation& call, const Image& image) {
  const Sampler sampler{call.handle(1, ir::TypeKind::Sampler)};
  const Sampling sampling(image, sampler, stored_type(call));
  const Lanes coordinates = coordinates_at(call, 2, image, true);
  const Lanes position = sampling.nearest_position(coordinates);
  const auto nearest = [&] { return sampling.nearest(position); };
  const auto linear = [&] { return sampling.linear(coordinates); };
  const bool may_blend = coordinates[0].is_float() && stored_type(call).kind == ir::TypeKind::Float;
  return sampling.where_defined(may_blend ? choose(sampler.is_linear(), linear, nearest) : nearest(), position,
                                coordinates[0].is_float());
}

ir::Typed read_image(const Invocation& call) {
  const Image image(call);
  if (call.type_of(0).access == ir::ImageAccess::WriteOnly) call.reject("cannot read a `write_only` image");
  const bool has_levels_or_samples = call.count() > 3 || call.type_of(0).name.find("msaa") != std::string::npos;
  if (has_levels_or_samples) return call.unmodelled(*call.builder.types().vector(&colour_type(call), image.channels()));
  call.expect_count(2, 3);
  image.check_channel_type(stored_type(call).kind == ir::TypeKind::Float);
  Lanes colour = call.count() == 3 ? read_sampled(call, image) : read_unsampled(call, image);
  for (Lane& channel : colour) channel = channel.converted(colour_type(call));
  return typed(colour);
}

ir::Typed write_image(const Invocation& call) {
  const Image image(call);
  if (call.type_of(0).access == ir::ImageAccess::ReadOnly) call.reject("cannot write a `read_only` image");
  if (call.count() == 4) return call.unmodelled(*call.builder.types().void_type());  // with a mipmap level
  call.expect_count(3);
  Lanes colour = call.lanes(2, *call.builder.types().vector(&colour_type(call), image.channels()));
  for (Lane& channel : colour) channel = channel.converted(stored_type(call));
  image.check_channel_type(colour[0].is_float());
  const Lanes position = whole_position(call, image);
  image.check_contains(position, nonzero(call.int_constant(0)));
  when(image.contains(position), [&] { image.write(position, colour); });
  return call.nothing();
}

template <ir::ImageQuery what>
ir::Typed query_image(const Invocation& call) {
  call.expect_count(1);
  return typed({Image(call).info(what).resized(ir::Scalar::I32)});
}

ir::Typed image_dimensions(const Invocation& call) {
  call.expect_count(1);
  const Image image(call);
  if (image.dimensions() == 1) call.reject_argument(0, "an image of two or three dimensions");
  Lanes extents;
  for (unsigned axis = 0; axis < image.dimensions(); ++axis) {
    extents.push_back(image.extent(axis).resized(ir::Scalar::I32));
  }
  if (extents.size() == 3) extents.push_back(call.int_constant(0));
  return typed(extents);
}

ir::Typed image_array_size(const Invocation& call) {
  call.expect_count(1);
  const Image image(call);
  if (image.axes() == image.dimensions()) call.reject_argument(0, "an image array");
  return typed({image.extent(image.dimensions()).with_sign(false)});
}

constexpr auto kImageFunctions = name_table<Expander>({
    {"read_imagef", read_image},
    {"read_imageh", read_image},
    {"read_imagei", read_image},
    {"read_imageui", read_image},
    {"write_imagef", write_image},
    {"write_imageh", write_image},
    {"write_imagei", write_image},
    {"write_imageui", write_image},
    {"get_image_width", query_image<ir::ImageQuery::Width>},
    {"get_image_height", query_image<ir::ImageQuery::Height>},
    {"get_image_depth", query_image<ir::ImageQuery::Depth>},
    {"get_image_channel_data_type", query_image<ir::ImageQuery::ChannelType>},
    {"get_image_channel_order", query_image<ir::ImageQuery::ChannelOrder>},
    {"get_image_dim", image_dimensions},
    {"get_image_array_size", image_array_size},
});

}  // namespace

std::optional<Expander> find_image_function(std::string_view name) { return look_up(kImageFunctions, name); }

}  // namespace clverify::models::builtins
