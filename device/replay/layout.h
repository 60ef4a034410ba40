// Where a scene's objects lie on the device, and how much of each is stored there.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "device/replay/protocol.h"
#include "semantics/memory.h"

namespace clverify::device {

constexpr uint64_t address_in(semantics::ObjectId object, uint64_t offset) {
  return (uint64_t{object} << kObjectShift) + offset;
}
inline constexpr uint64_t kLargestOffset = address_in(1, 0) / 2;  // in either direction
constexpr uint64_t object_at(uint64_t address) { return (address + kLargestOffset) >> kObjectShift; }
constexpr uint64_t offset_of(uint64_t address) { return address - (object_at(address) << kObjectShift); }

// Other inputs than the witness's own.
struct Variation {
  uint64_t scale = 1;         // times as many groups in the first dimension, and buffers as much longer
  bool fills_zeroes = false;  // zeroes that decide no synchronisation become small numbers, so that results differ
};

struct Layout {
  std::vector<Region> regions;  // by ObjectId
  std::string global_arena;
  uint64_t private_image = 0;  // see Plan
  uint64_t private_bytes = 0;
  uint64_t local_bytes = 0;
};

// The blocks of large buffers that runs have asked for.
struct Demand {
  struct Blocks {
    uint32_t first = UINT32_MAX;
    uint32_t last = 0;

    bool operator==(const Blocks&) const = default;
  };

  // Takes in what a run lacked. False if that is nothing new.
  bool add_misses(const Layout& after_run);

  std::map<semantics::ObjectId, Blocks> of_object;
};

}  // namespace clverify::device
