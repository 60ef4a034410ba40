#include "device/record/layer/host_bytes.h"

#include <array>

namespace clverify::device {
namespace {

using Sizes = std::array<uint64_t, 3>;

const Sizes& sizes_at(uint64_t address) { return *pointer_from<const Sizes>(address); }

// From `origin` to the last byte of a box. A pitch of 0 leaves no gaps.
HostBytes box_bytes(uint64_t base, const Sizes& origin, const Sizes& extent, uint64_t row_pitch, uint64_t slice_pitch) {
  if (row_pitch == 0) row_pitch = extent[0];
  if (slice_pitch == 0) slice_pitch = row_pitch * extent[1];
  return {base + origin[0] + origin[1] * row_pitch + origin[2] * slice_pitch,
          extent[0] + (extent[1] - 1) * row_pitch + (extent[2] - 1) * slice_pitch};
}

HostBytes image_bytes(const Recorder& recorder, uint64_t image, uint64_t base, Sizes extent, uint64_t row_pitch,
                      uint64_t slice_pitch) {
  size_t element = 0;
  cl_mem_object_type type = 0;
  recorder.next().clGetImageInfo(pointer_from<_cl_mem>(image), CL_IMAGE_ELEMENT_SIZE, sizeof element, &element,
                                 nullptr);
  recorder.next().clGetMemObjectInfo(pointer_from<_cl_mem>(image), CL_MEM_TYPE, sizeof type, &type, nullptr);
  extent[0] *= element;
  const bool rows_are_slices = type == CL_MEM_OBJECT_IMAGE1D_ARRAY && slice_pitch != 0;
  return box_bytes(base, {}, extent, rows_are_slices ? slice_pitch : row_pitch, slice_pitch);
}

HostBytes if_writing(uint64_t flags, HostBytes bytes) { return flags != CL_MAP_READ ? bytes : HostBytes(); }

}  // namespace

HostBytes written_rectangle(const Recorder& /*recorder*/, Words arguments, uint64_t /*result*/) {
  return box_bytes(arguments[10], sizes_at(arguments[4]), sizes_at(arguments[5]), arguments[8], arguments[9]);
}

HostBytes written_image(const Recorder& recorder, Words arguments, uint64_t /*result*/) {
  return image_bytes(recorder, arguments[1], arguments[7], sizes_at(arguments[4]), arguments[5], arguments[6]);
}

HostBytes described_image(const Recorder& recorder, Words arguments, uint64_t result) {
  const auto& image = *pointer_from<const cl_image_desc>(arguments[arguments.size() - 3]);
  Sizes extent{image.image_width, 1, 1};
  if (image.image_type == CL_MEM_OBJECT_IMAGE1D_ARRAY) extent[1] = image.image_array_size;
  if (image.image_type == CL_MEM_OBJECT_IMAGE2D) extent[1] = image.image_height;
  if (image.image_type == CL_MEM_OBJECT_IMAGE2D_ARRAY)
    extent = {image.image_width, image.image_height, image.image_array_size};
  if (image.image_type == CL_MEM_OBJECT_IMAGE3D) extent = {image.image_width, image.image_height, image.image_depth};
  return image_bytes(recorder, result, arguments[arguments.size() - 2], extent, image.image_row_pitch,
                     image.image_slice_pitch);
}

HostBytes image_2d(const Recorder& recorder, Words arguments, uint64_t result) {
  return image_bytes(recorder, result, arguments[6], {arguments[3], arguments[4], 1}, arguments[5], 0);
}

HostBytes image_3d(const Recorder& recorder, Words arguments, uint64_t result) {
  return image_bytes(recorder, result, arguments[8], {arguments[3], arguments[4], arguments[5]}, arguments[6],
                     arguments[7]);
}

HostBytes mapped_buffer(const Recorder& /*recorder*/, Words arguments, uint64_t result) {
  return if_writing(arguments[3], {result, arguments[5]});
}

HostBytes mapped_image(const Recorder& recorder, Words arguments, uint64_t result) {
  const uint64_t slice_pitch = arguments[7] != 0 ? *pointer_from<const size_t>(arguments[7]) : 0;
  return if_writing(arguments[3], image_bytes(recorder, arguments[1], result, sizes_at(arguments[5]),
                                              *pointer_from<const size_t>(arguments[6]), slice_pitch));
}

HostBytes mapped_svm(const Recorder& /*recorder*/, Words arguments, uint64_t /*result*/) {
  return if_writing(arguments[2], {arguments[3], arguments[4]});
}

}  // namespace clverify::device
