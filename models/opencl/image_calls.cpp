// Creating images, and asking about them.
#include <algorithm>

#include "models/opencl/images.h"
#include "models/opencl/texels.h"

namespace clverify::models::opencl {

using ir::Scalar;
using semantics::Triple;
using semantics::Value;

namespace {

struct ImageRequest {
  uint64_t flags = 0;
  Value format;
  Value host;
  cl_mem_object_type type = 0;
  Triple extent{1, 1, 1};
  uint64_t row_pitch = 0;
  uint64_t slice_pitch = 0;
  Value parent;
  bool has_property_list = false;
};

// The queries that limit each dimension; 0 for one that the type lacks. Nothing if it is no type of image.
std::optional<std::array<cl_uint, 3>> extent_limits(uint64_t type) {
  switch (type) {
    case CL_MEM_OBJECT_IMAGE1D:
      return {{CL_DEVICE_IMAGE2D_MAX_WIDTH}};
    case CL_MEM_OBJECT_IMAGE1D_BUFFER:
      return {{CL_DEVICE_IMAGE_MAX_BUFFER_SIZE}};
    case CL_MEM_OBJECT_IMAGE1D_ARRAY:
      return {{CL_DEVICE_IMAGE2D_MAX_WIDTH, CL_DEVICE_IMAGE_MAX_ARRAY_SIZE}};
    case CL_MEM_OBJECT_IMAGE2D:
      return {{CL_DEVICE_IMAGE2D_MAX_WIDTH, CL_DEVICE_IMAGE2D_MAX_HEIGHT}};
    case CL_MEM_OBJECT_IMAGE2D_ARRAY:
      return {{CL_DEVICE_IMAGE2D_MAX_WIDTH, CL_DEVICE_IMAGE2D_MAX_HEIGHT, CL_DEVICE_IMAGE_MAX_ARRAY_SIZE}};
    case CL_MEM_OBJECT_IMAGE3D:
      return {{CL_DEVICE_IMAGE3D_MAX_WIDTH, CL_DEVICE_IMAGE3D_MAX_HEIGHT, CL_DEVICE_IMAGE3D_MAX_DEPTH}};
    default:
      return std::nullopt;
  }
}

ImageLayout layout_of(Request& request, const ImageRequest& wanted) {
  require(!wanted.format.is_null(), CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, "the format is null");
  const cl_image_format format{static_cast<cl_uint>(request.element(wanted.format, 0, Scalar::I32).bits),
                               static_cast<cl_uint>(request.element(wanted.format, 1, Scalar::I32).bits)};
  const std::optional<uint64_t> bytes = element_bytes(format);
  if (!bytes) {
    reject(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, "channel order {:#x} with channel type {:#x} is not a format",
           format.image_channel_order, format.image_channel_data_type);
  }
  if (!is_supported(format)) request.unsupported("a packed, padded or sRGB image format");
  const std::array<cl_uint, 3> limits = extent_limits(wanted.type).value();
  for (size_t d = 0; d < 3 && limits[d] != 0; ++d) {
    const uint64_t limit = request.device().number(limits[d]);
    require(wanted.extent[d] > 0 && wanted.extent[d] <= limit, CL_INVALID_IMAGE_SIZE,
            "dimension {} has size {}, but must have from 1 to {}", d, wanted.extent[d], limit);
  }
  return {format, wanted.extent, *bytes};
}

// Only a format whose elements are texels can share a buffer's bytes.
Value add_image_of_buffer(Request& request, const ImageRequest& wanted, MemoryObject image, const Region& elements,
                          semantics::Object storage) {
  const auto& parent = request.object<MemoryObject>(wanted.parent, CL_INVALID_IMAGE_DESCRIPTOR);
  require(wanted.type == CL_MEM_OBJECT_IMAGE1D_BUFFER || wanted.type == CL_MEM_OBJECT_IMAGE2D,
          CL_INVALID_IMAGE_DESCRIPTOR, "an image of this type cannot be made from a memory object");
  image.flags = inherit_flags(parent, wanted.flags);
  if (parent.type != CL_MEM_OBJECT_BUFFER || !is_stored_as_texels(image.image.value().format) ||
      !elements.is_contiguous()) {
    request.unsupported("an image that shares memory, unless it is unpadded RGBA of 32-bit channels in a buffer,");
  }
  require(image.size <= parent.size, CL_INVALID_IMAGE_SIZE, "the image needs {} bytes, but the buffer has {}",
          image.size, parent.size);
  image.parent = parent.handle;
  storage.view_of = parent.object;
  return Value::of(add_memory_object(request, parent.context, std::move(image), std::move(storage)).handle);
}

Value add_image(Request& request, const ImageRequest& wanted) {
  const Handle context = request.get<ContextObject>(0).handle;
  require(request.device().number(CL_DEVICE_IMAGE_SUPPORT) != 0, CL_INVALID_OPERATION, "the device has no images");
  require_memory_flags(wanted.flags);
  ImageBox box{layout_of(request, wanted), semantics::kNoObject, {}, wanted.extent};
  require_host_pointer(wanted.flags, wanted.host);

  const cl_int error = request.function.name.ends_with('D') ? CL_INVALID_IMAGE_SIZE : CL_INVALID_IMAGE_DESCRIPTOR;
  const uint64_t slice_pitch = has_slices(wanted.type) ? wanted.slice_pitch : 0;
  require(!wanted.host.is_null() || !wanted.parent.is_null() || (wanted.row_pitch == 0 && slice_pitch == 0), error,
          "the pitches must be 0 when there is no host pointer");
  require(wanted.row_pitch % box.layout.element_bytes == 0, error,
          "the row pitch {} is not a multiple of an element, {} bytes", wanted.row_pitch, box.layout.element_bytes);
  const Region elements = host_elements(box, wanted.type, wanted.host, wanted.row_pitch, slice_pitch, error);
  const uint64_t row_pitch = box.elements({}, wanted.row_pitch).row_pitch;
  require(slice_pitch % row_pitch == 0, error, "the slice pitch {} is not a multiple of the row pitch {}", slice_pitch,
          row_pitch);
  box.layout.row_pitch = elements.row_pitch;
  box.layout.slice_pitch = elements.slice_pitch;

  MemoryObject image;
  image.type = wanted.type;
  image.flags = wanted.flags;
  image.size = elements.slice_pitch * wanted.extent[2];
  image.has_property_list = wanted.has_property_list;
  image.image = box.layout;
  semantics::Object storage = device_storage(request, box.texels().span(), wanted.flags);
  storage.image = {wanted.extent[0], wanted.extent[1], wanted.extent[2], box.layout.format.image_channel_order,
                   box.layout.format.image_channel_data_type};
  if (!wanted.parent.is_null())
    return add_image_of_buffer(request, wanted, std::move(image), elements, std::move(storage));
  require(wanted.type != CL_MEM_OBJECT_IMAGE1D_BUFFER, CL_INVALID_IMAGE_DESCRIPTOR, "the buffer is null");

  const bool uses_host = (wanted.flags & CL_MEM_USE_HOST_PTR) != 0;
  if (uses_host) image.host_pointer = wanted.host;
  const bool host_exists = !wanted.host.is_null() && request.call.touch(wanted.host, elements.span(), false);
  const MemoryObject& created = add_memory_object(request, context, std::move(image), std::move(storage));
  box.object = created.object;
  if (!wanted.host.is_null()) unpack_texels(request.call, box.layout.format, box.texels(), elements);
  if (uses_host && host_exists) {
    const Span host{wanted.host.object, {wanted.host.bits, wanted.host.bits + elements.span()}};
    request.state.shared.add_backing(created.object, host, true);
  }
  return Value::of(created.handle);
}

// The flags, format, description and host pointer start at argument `first`. Only the fields that matter are read.
Value add_described_image(Request& request, size_t first, bool has_property_list) {
  request.get<ContextObject>(0);
  const Value description = request[first + 2];
  require(!description.is_null(), CL_INVALID_IMAGE_DESCRIPTOR, "the description is null");
  const auto field = [&](size_t offset, Scalar type = Scalar::I64) {
    return request.element(offset_by(description, offset), 0, type);
  };
  ImageRequest wanted{request.number(first), request[first + 1], request[first + 3]};
  wanted.has_property_list = has_property_list;
  wanted.type = static_cast<cl_uint>(field(offsetof(cl_image_desc, image_type), Scalar::I32).bits);
  const auto limits = extent_limits(wanted.type);
  if (!limits) reject(CL_INVALID_IMAGE_DESCRIPTOR, "{:#x} is not a type of image", wanted.type);
  for (size_t d = 0; d < 3 && (*limits)[d] != 0; ++d) {
    const bool is_layers = (*limits)[d] == CL_DEVICE_IMAGE_MAX_ARRAY_SIZE;
    wanted.extent[d] = field(is_layers ? offsetof(cl_image_desc, image_array_size)
                                       : offsetof(cl_image_desc, image_width) + d * sizeof(size_t))
                           .bits;
  }
  wanted.row_pitch = field(offsetof(cl_image_desc, image_row_pitch)).bits;
  if (has_slices(wanted.type)) wanted.slice_pitch = field(offsetof(cl_image_desc, image_slice_pitch)).bits;
  require(field(offsetof(cl_image_desc, num_mip_levels), Scalar::I32).bits == 0 &&
              field(offsetof(cl_image_desc, num_samples), Scalar::I32).bits == 0,
          CL_INVALID_IMAGE_DESCRIPTOR, "`num_mip_levels` and `num_samples` must be 0");
  wanted.parent = field(offsetof(cl_image_desc, buffer), Scalar::Pointer);
  return add_image(request, wanted);
}

Value create_image(Request& request) { return add_described_image(request, 1, false); }
Value create_image_with_properties(Request& request) {
  return add_described_image(request, 2, read_memory_properties(request));
}

Value create_image_2d(Request& request) {
  return add_image(request, {request.number(1),
                             request[2],
                             request[6],
                             CL_MEM_OBJECT_IMAGE2D,
                             {request.number(3), request.number(4), 1},
                             request.number(5)});
}

Value create_image_3d(Request& request) {
  require(request.number(5) > 1, CL_INVALID_IMAGE_SIZE, "the depth is {}, but must be more than 1", request.number(5));
  return add_image(request, {request.number(1),
                             request[2],
                             request[8],
                             CL_MEM_OBJECT_IMAGE3D,
                             {request.number(3), request.number(4), request.number(5)},
                             request.number(6),
                             request.number(7)});
}

Value get_supported_formats(Request& request) {
  request.get<ContextObject>(0);
  require_memory_flags(request.number(1) & ~uint64_t{CL_MEM_KERNEL_READ_AND_WRITE});
  require(extent_limits(request.number(2)).has_value(), CL_INVALID_VALUE, "{:#x} is not a type of image",
          request.number(2));
  require(!request.has(4) || request.number(3) > 0, CL_INVALID_VALUE, "the list has room for no entry");
  std::vector<cl_image_format> formats;
  if (request.device().number(CL_DEVICE_IMAGE_SUPPORT) != 0) formats = supported_formats();
  for (uint64_t i = 0; request.has(4) && i < std::min<uint64_t>(formats.size(), request.number(3)); ++i) {
    request.call.store(offset_by(request[4], 8 * i), Scalar::I32, Value::of(formats[i].image_channel_order));
    request.call.store(offset_by(request[4], 8 * i + 4), Scalar::I32, Value::of(formats[i].image_channel_data_type));
  }
  request.put(5, Scalar::I32, formats.size());
  return kSuccess;
}

Value get_image_info(Request& request) {
  const auto& image = request.get<MemoryObject>(0);
  if (!image.image) reject(CL_INVALID_MEM_OBJECT, "the memory object is not an image");
  const ImageLayout& layout = *image.image;
  const bool is_array_of_rows = image.type == CL_MEM_OBJECT_IMAGE1D_ARRAY;
  const bool is_array_of_slices = image.type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
  const bool has_height =
      is_array_of_slices || image.type == CL_MEM_OBJECT_IMAGE2D || image.type == CL_MEM_OBJECT_IMAGE3D;
  switch (request.number(1)) {
    case CL_IMAGE_FORMAT:
      return request.answer(
          Answer::array(Scalar::I32, {layout.format.image_channel_order, layout.format.image_channel_data_type}));
    case CL_IMAGE_ELEMENT_SIZE:
      return request.answer(Answer::ulong(layout.element_bytes));
    case CL_IMAGE_ROW_PITCH:
      return request.answer(Answer::ulong(layout.row_pitch));
    case CL_IMAGE_SLICE_PITCH:
      return request.answer(Answer::ulong(reported_slice_pitch(image.type, layout.row_pitch, layout.slice_pitch)));
    case CL_IMAGE_WIDTH:
      return request.answer(Answer::ulong(layout.extent[0]));
    case CL_IMAGE_HEIGHT:
      return request.answer(Answer::ulong(has_height ? layout.extent[1] : 0));
    case CL_IMAGE_DEPTH:
      return request.answer(Answer::ulong(image.type == CL_MEM_OBJECT_IMAGE3D ? layout.extent[2] : 0));
    case CL_IMAGE_ARRAY_SIZE:
      return request.answer(Answer::ulong(is_array_of_rows     ? layout.extent[1]
                                          : is_array_of_slices ? layout.extent[2]
                                                               : 0));
    case CL_IMAGE_BUFFER:
      return request.answer(request.borrow<MemoryObject>(image.parent));
    case CL_IMAGE_NUM_MIP_LEVELS:
    case CL_IMAGE_NUM_SAMPLES:
      return request.answer(Answer::uint(0));
    default:
      request.reject_query();
  }
}

constexpr std::array kImageFunctions{
    ApiFunction{"clCreateImage", create_image, 6, Role::Prepares, ApiFunction::Result::Object},
    ApiFunction{"clCreateImageWithProperties", create_image_with_properties, 7, Role::Prepares,
                ApiFunction::Result::Object},
    ApiFunction{"clCreateImage2D", create_image_2d, 8, Role::Prepares, ApiFunction::Result::Object},
    ApiFunction{"clCreateImage3D", create_image_3d, 10, Role::Prepares, ApiFunction::Result::Object},
    ApiFunction{"clGetSupportedImageFormats", get_supported_formats, 6},
    ApiFunction{"clGetImageInfo", get_image_info, 5},
};

}  // namespace

std::span<const ApiFunction> image_functions() { return kImageFunctions; }

}  // namespace clverify::models::opencl
