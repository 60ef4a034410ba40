#include "models/opencl/regions.h"

#include <algorithm>

#include "models/opencl/range_map.h"
#include "support/error.h"

namespace clverify::models::opencl {

using semantics::ByteRange;
using semantics::Memory;
using semantics::Run;
using semantics::Value;

namespace {

// How many of the bytes exist, counting from the first.
uint64_t bytes_in_bounds(const Memory& memory, Value start, uint64_t bytes) {
  const semantics::Object& object = memory[start.object];
  if (!object.holds(start.bits, 0) || !memory[memory.locate(start).object].is_live) return 0;
  return std::min(bytes, object.size.value_or(UINT64_MAX) - start.bits);
}

// Visits the rows that start in bounds, cut to their object. Rows that follow each other count as one.
template <class Visit>
void for_each_row(const Memory& memory, const Region& region, bool as_one, Visit visit) {
  for (uint64_t row = 0; row < (as_one ? 1 : region.rows()); ++row) {
    const uint64_t bytes = bytes_in_bounds(memory, region.row(row), as_one ? region.span() : region.extent[0]);
    if (bytes == 0) break;
    visit(row, bytes);
  }
}

std::vector<ByteRange> ranges_of(const Memory& memory, const Region& region) {
  std::vector<ByteRange> ranges;
  for_each_row(memory, region, region.is_contiguous(), [&](uint64_t row, uint64_t bytes) {
    const uint64_t begin = memory.locate(region.row(row)).offset;
    ranges.push_back({begin, begin + bytes});
  });
  return ranges;
}

}  // namespace

Value Region::row(uint64_t number) const {
  return offset_by(start, number % extent[1] * row_pitch + number / extent[1] * slice_pitch);
}

bool Region::is_contiguous() const {
  return (extent[1] == 1 || row_pitch == extent[0]) && (extent[2] == 1 || slice_pitch == extent[0] * extent[1]);
}

uint64_t Region::span() const { return offset_of({extent[0], extent[1] - 1, extent[2] - 1}, row_pitch, slice_pitch); }

uint64_t offset_of(const semantics::Triple& position, uint64_t row_pitch, uint64_t slice_pitch) {
  uint64_t rows = 0;
  uint64_t slices = 0;
  uint64_t sum = 0;
  const bool overflows = __builtin_mul_overflow(position[1], row_pitch, &rows) ||
                         __builtin_mul_overflow(position[2], slice_pitch, &slices) ||
                         __builtin_add_overflow(rows, slices, &sum) || __builtin_add_overflow(sum, position[0], &sum);
  return overflows ? UINT64_MAX : sum;
}

semantics::Footprint reading(const Memory& memory, const Region& region) {
  const std::vector<ByteRange> ranges = ranges_of(memory, region);
  return {.object = memory.locate(region.start).object, .may_read = ranges, .sure_read = ranges};
}

semantics::Footprint writing(const Memory& memory, const Region& region) {
  const std::vector<ByteRange> ranges = ranges_of(memory, region);
  return {memory.locate(region.start).object, {}, ranges, ranges};
}

bool overlap(const Memory& memory, const Region& a, const Region& b) {
  if (memory.locate(a.start).object != memory.locate(b.start).object) return false;
  RangeMap<bool> first;
  for (const ByteRange range : ranges_of(memory, a)) first.assign(range, true);
  const std::vector<ByteRange> second = ranges_of(memory, b);
  return std::any_of(second.begin(), second.end(), [&](ByteRange range) { return first.find(range) != nullptr; });
}

void check_host_region(Call& call, const Region& region, bool writes) {
  const Memory& memory = call.memory();
  const uint64_t bytes = region.span();
  if (bytes == 0) return;
  if (bytes_in_bounds(memory, region.start, bytes) < bytes || (writes && !memory[region.start.object].is_writable)) {
    call.touch(region.start, bytes, writes);
  }
}

void copy_region(Call& call, const Region& destination, const Region& source) {
  Memory& memory = call.memory();
  std::optional<Run> arbitrary;
  for_each_row(memory, destination, destination.is_contiguous() && source.is_contiguous(),
               [&](uint64_t row, uint64_t bytes) {
                 const uint64_t readable = bytes_in_bounds(memory, source.row(row), bytes);
                 if (readable > 0) memory.copy(destination.row(row), source.row(row), readable);
                 if (readable < bytes) {
                   if (!arbitrary) arbitrary = Run::unknown(call.context().add_unknown("a stray read", true));
                   arbitrary->shift = row * destination.extent[0];
                   memory.fill(offset_by(destination.row(row), readable), bytes - readable, *arbitrary);
                 }
                 if (row % 1024 == 1023) call.context().deadline.enforce();
               });
}

Filler filler_of(Run run) {
  return [run = std::move(run)](Call& call, const Region& destination) {
    for_each_row(call.memory(), destination, destination.is_contiguous(),
                 [&](uint64_t row, uint64_t size) { call.memory().fill(destination.row(row), size, run); });
  };
}

Filler capture_pattern(Call& call, Value pattern, uint64_t bytes) {
  if (!call.touch(pattern, bytes, false)) call.end_program();
  const semantics::Location location = call.memory().locate(pattern);
  const semantics::Contents& contents = call.memory()[location.object].contents;
  const ByteRange range{location.offset, location.offset + bytes};

  if (std::optional<std::string> concrete = contents.read_bytes(call.context(), range)) {
    std::vector<semantics::Tag> tags;
    for (uint64_t i = range.begin; i < range.end; ++i) tags.push_back(contents.load(call.context(), i, 1).tag);
    return filler_of({.pattern = std::make_shared<const std::string>(std::move(*concrete)),
                      .tags = std::make_shared<const std::vector<semantics::Tag>>(std::move(tags))});
  }

  // A run holds only concrete bytes, so others are laid out one by one, by doubling.
  constexpr uint64_t kMaxLaidOut = uint64_t{1} << 24;
  semantics::Contents copy;
  copy.copy_from(contents, range, 0);
  return [copy, bytes](Call& later, const Region& destination) {
    Memory& memory = later.memory();
    if (destination.span() > kMaxLaidOut) {
      throw Unsupported(later.range().place(), "a fill of more than 16 MiB needs a pattern whose value is known");
    }
    for_each_row(memory, destination, destination.is_contiguous(), [&](uint64_t row, uint64_t size) {
      const semantics::Location start = memory.locate(destination.row(row));
      memory.edit(start.object).contents.copy_from(copy, {0, std::min(bytes, size)}, start.offset);
      for (uint64_t done = bytes; done < size; done *= 2) {
        memory.copy(offset_by(destination.row(row), done), destination.row(row), std::min(done, size - done));
      }
    });
  };
}

}  // namespace clverify::models::opencl
