#include "models/opencl/images.h"

namespace clverify::models::opencl {

Region ImageBox::texels() const {
  const uint64_t row_pitch = layout.extent[0] * ir::kTexelBytes;
  const uint64_t slice_pitch = row_pitch * layout.extent[1];
  const uint64_t offset = offset_of({origin[0] * ir::kTexelBytes, origin[1], origin[2]}, row_pitch, slice_pitch);
  return {semantics::Value::pointer(object, offset),
          {extent[0] * ir::kTexelBytes, extent[1], extent[2]},
          row_pitch,
          slice_pitch};
}

Region ImageBox::elements(semantics::Value start, uint64_t row_pitch, uint64_t slice_pitch) const {
  const uint64_t row = extent[0] * layout.element_bytes;
  if (row_pitch == 0) row_pitch = row;
  return {start, {row, extent[1], extent[2]}, row_pitch, slice_pitch != 0 ? slice_pitch : row_pitch * extent[1]};
}

MemoryObject& image_argument(Request& request, Enqueue& enqueue, size_t index) {
  auto& image = enqueue.get<MemoryObject>(request[index]);
  require(image.image.has_value(), CL_INVALID_MEM_OBJECT, "the memory object is not an image");
  return image;
}

ImageBox image_box(Request& request, const MemoryObject& image, size_t origin_index, size_t region_index) {
  const ImageBox box{image.image.value(), image.object, request.triple(origin_index, "origin"),
                     request.triple(region_index, "region")};
  for (size_t d = 0; d < 3; ++d) {
    require(box.extent[d] > 0, CL_INVALID_VALUE, "`region[{}]` is 0, but must be at least 1", d);
    if (fits(box.origin[d], box.extent[d], box.layout.extent[d])) continue;
    throw Rejection{CL_INVALID_VALUE,
                    fmt::format("in dimension {}, {} texels from {} on do not fit in the image's {}", d, box.extent[d],
                                box.origin[d], box.layout.extent[d]),
                    {{image.created.place(), "the image is created here"}}};
  }
  return box;
}

Region host_elements(const ImageBox& box, cl_mem_object_type type, semantics::Value start, uint64_t row_pitch,
                     uint64_t slice_pitch, cl_int error) {
  const Region rows = box.elements(start, row_pitch);
  require(rows.row_pitch >= rows.extent[0], error, "the row pitch {} is less than a row, {} bytes", row_pitch,
          rows.extent[0]);
  if (slice_pitch == 0) return rows;
  require(has_slices(type), error, "the slice pitch is {}, but must be 0 for a 1-D or 2-D image", slice_pitch);
  const bool is_array_of_rows = type == CL_MEM_OBJECT_IMAGE1D_ARRAY;
  const uint64_t slice = is_array_of_rows ? rows.row_pitch : rows.slice_pitch;
  require(slice_pitch >= slice, error, "the slice pitch {} is less than a slice, {} bytes", slice_pitch, slice);
  return is_array_of_rows ? box.elements(start, slice_pitch) : box.elements(start, row_pitch, slice_pitch);
}

}  // namespace clverify::models::opencl
