// Rows are converted one channel at a time, by the operations of the IR, so unknown and unset values carry over. A row
// that is all zero or all unset is converted at once. So is a row of unknown bytes in a large image, at a price: its
// texels are then unknown too, and nothing can compute them.
#include "models/opencl/texels.h"

#include <algorithm>
#include <bit>

#include "ir/evaluate.h"

namespace clverify::models::opencl {

using ir::Op;
using semantics::Run;
using semantics::Value;

namespace {

struct ChannelOrder {
  cl_channel_order code = 0;
  std::string_view channels;  // as stored: r, g, b and a, i for all four, l for r, g and b
};

constexpr std::array kChannelOrders{
    ChannelOrder{CL_R, "r"},         ChannelOrder{CL_A, "a"},       ChannelOrder{CL_RG, "rg"},
    ChannelOrder{CL_RA, "ra"},       ChannelOrder{CL_RGBA, "rgba"}, ChannelOrder{CL_BGRA, "bgra"},
    ChannelOrder{CL_ARGB, "argb"},   ChannelOrder{CL_ABGR, "abgr"}, ChannelOrder{CL_INTENSITY, "i"},
    ChannelOrder{CL_LUMINANCE, "l"}, ChannelOrder{CL_DEPTH, "r"},
};

struct ChannelType {
  enum class Meaning : uint8_t { Normalized, Integer, Float };

  cl_channel_type code = 0;
  ir::Scalar stored = ir::Scalar::I8;
  Meaning meaning = Meaning::Integer;
  bool is_signed = false;
};

constexpr std::array kChannelTypes{
    ChannelType{CL_SNORM_INT8, ir::Scalar::I8, ChannelType::Meaning::Normalized, true},
    ChannelType{CL_SNORM_INT16, ir::Scalar::I16, ChannelType::Meaning::Normalized, true},
    ChannelType{CL_UNORM_INT8, ir::Scalar::I8, ChannelType::Meaning::Normalized},
    ChannelType{CL_UNORM_INT16, ir::Scalar::I16, ChannelType::Meaning::Normalized},
    ChannelType{CL_SIGNED_INT8, ir::Scalar::I8, ChannelType::Meaning::Integer, true},
    ChannelType{CL_SIGNED_INT16, ir::Scalar::I16, ChannelType::Meaning::Integer, true},
    ChannelType{CL_SIGNED_INT32, ir::Scalar::I32, ChannelType::Meaning::Integer, true},
    ChannelType{CL_UNSIGNED_INT8, ir::Scalar::I8},
    ChannelType{CL_UNSIGNED_INT16, ir::Scalar::I16},
    ChannelType{CL_UNSIGNED_INT32, ir::Scalar::I32},
    ChannelType{CL_HALF_FLOAT, ir::Scalar::F16, ChannelType::Meaning::Float},
    ChannelType{CL_FLOAT, ir::Scalar::F32, ChannelType::Meaning::Float},
};

template <class Table>
const typename Table::value_type* find_code(const Table& table, cl_uint code) {
  const auto entry = std::find_if(table.begin(), table.end(), [&](const auto& e) { return e.code == code; });
  return entry == table.end() ? nullptr : &*entry;
}

using Texel = std::array<Value, 4>;

Value float_value(float number) { return Value::of(std::bit_cast<uint32_t>(number)); }

class TexelCodec {
 public:
  TexelCodec(semantics::Context& context, cl_image_format format)
      : context_(context),
        channels_(find_code(kChannelOrders, format.image_channel_order)->channels),
        type_(*find_code(kChannelTypes, format.image_channel_data_type)),
        width_(static_cast<uint8_t>(ir::width_of(type_.stored))),
        largest_(ir::mask_of(type_.is_signed ? width_ - 1U : width_)) {}

  size_t channel_count() const { return channels_.size(); }
  ir::Scalar stored() const { return type_.stored; }

  Texel unpack(const Texel& element) const {
    Texel texel{{{}, {}, {}, type_.meaning == ChannelType::Meaning::Integer ? Value::of(1) : float_value(1)}};
    for (size_t i = 0; i < channels_.size(); ++i) {
      const size_t lanes = channels_[i] == 'i' ? 4 : channels_[i] == 'l' ? 3 : 1;
      std::fill_n(texel.begin() + static_cast<ptrdiff_t>(lane_of(i)), lanes, widen(element[i]));
    }
    return texel;
  }

  Texel pack(const Texel& texel) const {
    Texel element{};
    for (size_t i = 0; i < channels_.size(); ++i) element[i] = narrow(texel[lane_of(i)]);
    return element;
  }

 private:
  size_t lane_of(size_t channel) const {
    const size_t lane = std::string_view("rgba").find(channels_[channel]);
    return lane == std::string_view::npos ? 0 : lane;
  }

  Value convert(Op op, uint8_t to, uint8_t from, Value value) const {
    return context_.apply({op, to, from}, std::array{value});
  }

  Value clamp(Op less, Value value, Value low, Value high) const {
    value = context_.select(32, context_.binary(less, 32, value, low), low, value);
    return context_.select(32, context_.binary(less, 32, high, value), high, value);
  }

  Value widen(Value channel) const {
    if (width_ == 32) return channel;
    if (type_.meaning == ChannelType::Meaning::Float) return convert(Op::FConvert, 32, width_, channel);
    const Value integer = convert(type_.is_signed ? Op::SExt : Op::ZExt, 32, width_, channel);
    if (type_.meaning == ChannelType::Meaning::Integer) return integer;
    const Value scaled = context_.binary(Op::FDiv, 32, convert(Op::SIntToFloat, 32, 32, integer),
                                         float_value(static_cast<float>(largest_)));
    return type_.is_signed ? clamp(Op::FLt, scaled, float_value(-1), float_value(1)) : scaled;
  }

  Value narrow(Value lane) const {
    if (width_ == 32) return lane;
    if (type_.meaning == ChannelType::Meaning::Float) return convert(Op::FConvert, width_, 32, lane);
    if (type_.meaning == ChannelType::Meaning::Normalized) {
      const Value scaled = context_.binary(Op::FMul, 32, lane, float_value(static_cast<float>(largest_)));
      return convert(type_.is_signed ? Op::FloatToSInt : Op::FloatToUInt, width_, 32, scaled);
    }
    const Value low = Value::of(type_.is_signed ? ~largest_ & UINT32_MAX : 0);
    return convert(Op::Trunc, width_, 32, clamp(type_.is_signed ? Op::SLt : Op::ULt, lane, low, Value::of(largest_)));
  }

  semantics::Context& context_;
  std::string_view channels_;
  ChannelType type_;
  uint8_t width_;
  uint64_t largest_;
};

// One direction of a conversion.
struct TexelLayout {
  Region region;
  ir::Scalar type = ir::Scalar::I32;
  size_t lanes = 4;

  uint64_t bytes() const { return lanes * ir::size_of(type); }
};

Run repeating(const Texel& values, const TexelLayout& layout) {
  std::string bytes;
  for (size_t i = 0; i < layout.lanes; ++i) {
    for (unsigned byte = 0; byte < ir::size_of(layout.type); ++byte)
      bytes += static_cast<char>(values[i].bits >> 8 * byte);
  }
  return {.pattern = std::make_shared<const std::string>(std::move(bytes))};
}

// The run that holds all the bytes, if one does.
std::optional<Run> sole_run(const semantics::Memory& memory, Value start, uint64_t bytes) {
  const semantics::Location location = memory.locate(start);
  std::optional<Run> sole;
  memory[location.object].contents.for_each_stretch({location.offset, location.offset + bytes},
                                                    [&](semantics::ByteRange stretch, const Run* run) {
                                                      if (run != nullptr && stretch.size() == bytes) sole = *run;
                                                    });
  return sole;
}

template <class Convert>
void convert_rows(Call& call, const TexelLayout& to, const TexelLayout& from, Convert convert) {
  constexpr uint64_t kMaxUnknownTexels = uint64_t{1} << 12;
  semantics::Memory& memory = call.memory();
  semantics::Context& context = call.context();
  const uint64_t columns = to.region.extent[0] / to.bytes();
  std::optional<Run> opaque;
  for (uint64_t row = 0; row < to.region.rows(); ++row) {
    context.deadline.enforce();
    const Value source = from.region.row(row);
    const Value destination = to.region.row(row);
    if (!memory[destination.object].holds(destination.bits, to.region.extent[0])) break;
    const bool exists = memory[source.object].holds(source.bits, from.region.extent[0]);
    const std::optional<Run> run = exists ? sole_run(memory, source, from.region.extent[0]) : std::nullopt;
    if (!exists || (run && run->holds == Run::Holds::Unknown && columns * to.region.rows() > kMaxUnknownTexels)) {
      if (!opaque) {
        const std::string origin = exists ? context.unknown(run->source).name : "an image";
        opaque = Run::unknown(context.add_unknown("the converted texels of " + origin, false));
      }
      opaque->shift = row * to.region.extent[0];
      memory.fill(destination, to.region.extent[0], *opaque);
    } else if (run && run->holds == Run::Holds::Unset) {
      memory.fill(destination, to.region.extent[0], *run);
    } else if (run && run->holds == Run::Holds::Pattern && !run->pattern) {
      memory.fill(destination, to.region.extent[0], repeating(convert(Texel{}), to));
    } else {
      for (uint64_t column = 0; column < columns; ++column) {
        Texel values{};
        for (size_t i = 0; i < from.lanes; ++i) {
          values[i] =
              memory.load(context, offset_by(source, (column * from.lanes + i) * ir::size_of(from.type)), from.type)
                  .value;
        }
        values = convert(values);
        for (size_t i = 0; i < to.lanes; ++i) {
          memory.store(context, offset_by(destination, (column * to.lanes + i) * ir::size_of(to.type)), to.type,
                       values[i], {});
        }
      }
    }
  }
}

}  // namespace

std::optional<uint64_t> element_bytes(cl_image_format format) {
  const cl_uint order = format.image_channel_order;
  const cl_uint type = format.image_channel_data_type;
  if (order == CL_RGB || order == CL_RGBx) {
    if (type == CL_UNORM_SHORT_565 || type == CL_UNORM_SHORT_555) return 2;
    return type == CL_UNORM_INT_101010 ? std::optional<uint64_t>(4) : std::nullopt;
  }
  if (type == CL_UNORM_INT_101010_2) return order == CL_RGBA ? std::optional<uint64_t>(4) : std::nullopt;
  const ChannelType* channel = find_code(kChannelTypes, type);
  if (channel == nullptr) return std::nullopt;
  const uint64_t size = ir::size_of(channel->stored);
  if (const ChannelOrder* known = find_code(kChannelOrders, order)) return size * known->channels.size();
  if (order == CL_Rx) return size * 2;
  if (order == CL_RGx || order == CL_sRGB) return size * 3;
  if (order == CL_sRGBx || order == CL_sRGBA || order == CL_sBGRA) return size * 4;
  return std::nullopt;
}

bool is_supported(cl_image_format format) {
  return find_code(kChannelOrders, format.image_channel_order) != nullptr &&
         find_code(kChannelTypes, format.image_channel_data_type) != nullptr;
}

std::vector<cl_image_format> supported_formats() {
  std::vector<cl_image_format> formats;
  for (const ChannelOrder& order : kChannelOrders) {
    for (const ChannelType& type : kChannelTypes) formats.push_back({order.code, type.code});
  }
  return formats;
}

bool is_stored_as_texels(cl_image_format format) {
  return format.image_channel_order == CL_RGBA && element_bytes(format) == ir::kTexelBytes;
}

void unpack_texels(Call& call, cl_image_format format, const Region& texels, const Region& elements) {
  if (is_stored_as_texels(format)) return copy_region(call, texels, elements);
  const TexelCodec codec(call.context(), format);
  convert_rows(call, {texels}, {elements, codec.stored(), codec.channel_count()},
               [&](const Texel& element) { return codec.unpack(element); });
}

void pack_texels(Call& call, cl_image_format format, const Region& elements, const Region& texels) {
  if (is_stored_as_texels(format)) return copy_region(call, elements, texels);
  const TexelCodec codec(call.context(), format);
  convert_rows(call, {elements, codec.stored(), codec.channel_count()}, {texels},
               [&](const Texel& texel) { return codec.pack(texel); });
}

Filler capture_color(Request& request, cl_image_format format, Value color) {
  Texel lanes{};
  for (size_t i = 0; i < (format.image_channel_order == CL_DEPTH ? 1 : lanes.size()); ++i) {
    lanes[i] = request.element(color, i, ir::Scalar::I32);
  }
  const TexelCodec codec(request.call.context(), format);
  return filler_of(repeating(codec.unpack(codec.pack(lanes)), {}));
}

}  // namespace clverify::models::opencl
