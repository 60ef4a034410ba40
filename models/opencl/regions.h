// Boxes of bytes in memory, as transfers describe them. A plain range is a box of one row.
#pragma once

#include <functional>
#include <optional>

#include "models/host/call.h"
#include "models/opencl/api.h"
#include "semantics/launch.h"

namespace clverify::models::opencl {

inline semantics::Value offset_by(semantics::Value pointer, uint64_t bytes) {
  return semantics::Value::pointer(pointer.object, pointer.bits + bytes);
}

struct Region {
  semantics::Value start;
  semantics::Triple extent{};  // bytes in a row, rows in a slice, slices
  uint64_t row_pitch = 0;
  uint64_t slice_pitch = 0;

  static Region linear(semantics::Value start, uint64_t bytes) { return {start, {bytes, 1, 1}, bytes, bytes}; }

  uint64_t rows() const { return extent[1] * extent[2]; }
  semantics::Value row(uint64_t number) const;
  bool is_contiguous() const;
  uint64_t span() const;  // from the first byte to the last; UINT64_MAX if that overflows
};

// One end of a transfer.
struct End {
  Region region;
  bool is_on_host = false;
  std::optional<cl_image_format> format;  // if the region holds an image's texels, and the other end does not
};

// x + y * row_pitch + z * slice_pitch, or UINT64_MAX if that overflows.
uint64_t offset_of(const semantics::Triple& position, uint64_t row_pitch, uint64_t slice_pitch);

// x * y * z, or UINT64_MAX if that overflows.
inline uint64_t volume_of(const semantics::Triple& sizes) {
  return offset_of({0, sizes[2], 0}, offset_of({0, sizes[1], 0}, sizes[0], 0), 0);
}

// Whether `bytes` bytes at `offset` lie within `size`.
constexpr bool fits(uint64_t offset, uint64_t bytes, uint64_t size) { return offset <= size && bytes <= size - offset; }

semantics::Footprint reading(const semantics::Memory& memory, const Region& region);
semantics::Footprint writing(const semantics::Memory& memory, const Region& region);
bool overlap(const semantics::Memory& memory, const Region& a, const Region& b);

// Reports a region of the host's memory that does not exist, or cannot be written. It is no access by the host.
void check_host_region(Call& call, const Region& region, bool writes);

// For regions of one extent. Bytes that cannot be read are arbitrary, and those that cannot be written are dropped.
void copy_region(Call& call, const Region& destination, const Region& source);

using Filler = std::function<void(Call& call, const Region& destination)>;
Filler filler_of(semantics::Run run);

// The bytes at `pattern` now, repeated. A command may fill with them later, whatever the host does in between.
Filler capture_pattern(Call& call, semantics::Value pattern, uint64_t bytes);

}  // namespace clverify::models::opencl
