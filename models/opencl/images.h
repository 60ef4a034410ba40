// The regions of images that commands name.
#pragma once

#include "models/opencl/memory_objects.h"
#include "models/opencl/transfers.h"

namespace clverify::models::opencl {

// A box of texels.
struct ImageBox {
  ImageLayout layout;
  semantics::ObjectId object = semantics::kNoObject;
  semantics::Triple origin{};
  semantics::Triple extent{};

  Region texels() const;
  End end() const { return {texels(), false, layout.format}; }

  // The same box as packed elements, from `start` on. A pitch of 0 leaves no gaps.
  Region elements(semantics::Value start, uint64_t row_pitch = 0, uint64_t slice_pitch = 0) const;
};

MemoryObject& image_argument(Request& request, Enqueue& enqueue, size_t index);

// Rejects a box unless it lies within the image.
ImageBox image_box(Request& request, const MemoryObject& image, size_t origin_index, size_t region_index);

// Elements with the pitches that the host gives. The layers of a 1-D array are a slice pitch apart.
Region host_elements(const ImageBox& box, cl_mem_object_type type, semantics::Value start, uint64_t row_pitch,
                     uint64_t slice_pitch, cl_int error);

constexpr bool has_slices(cl_mem_object_type type) {
  return type == CL_MEM_OBJECT_IMAGE3D || type == CL_MEM_OBJECT_IMAGE2D_ARRAY || type == CL_MEM_OBJECT_IMAGE1D_ARRAY;
}

// What the API calls the slice pitch, given the steps of the second and third dimension.
constexpr uint64_t reported_slice_pitch(cl_mem_object_type type, uint64_t row_pitch, uint64_t slice_pitch) {
  if (type == CL_MEM_OBJECT_IMAGE1D_ARRAY) return row_pitch;
  return has_slices(type) ? slice_pitch : 0;
}

}  // namespace clverify::models::opencl
