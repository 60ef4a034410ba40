// Image formats. The host sees an image as packed elements, and kernels as texels of four 32-bit lanes.
#pragma once

#include <vector>

#include "models/opencl/request.h"

namespace clverify::models::opencl {

// Nothing if the specification does not define the format.
std::optional<uint64_t> element_bytes(cl_image_format format);

bool is_supported(cl_image_format format);
std::vector<cl_image_format> supported_formats();

// Whether elements and texels are the same bytes.
bool is_stored_as_texels(cl_image_format format);

void unpack_texels(Call& call, cl_image_format format, const Region& texels, const Region& elements);
void pack_texels(Call& call, cl_image_format format, const Region& elements, const Region& texels);

// The texel that an image of this format holds after it is filled with the four lanes at `color`.
Filler capture_color(Request& request, cl_image_format format, semantics::Value color);

}  // namespace clverify::models::opencl
