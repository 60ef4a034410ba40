// What makes two launches the same question.
#pragma once

#include <boost/container_hash/hash.hpp>
#include <set>
#include <unordered_map>
#include <vector>

#include "checker/host/machine.h"

namespace clverify::checker::host {

using Key = std::vector<uint64_t>;

template <class T>
using KeyMap = std::unordered_map<Key, T, boost::hash<Key>>;

// Buffers are described, not named, so that launches on swapped or new buffers are alike.
struct LaunchKey {
  LaunchKey(const semantics::Launch& launch, const semantics::Memory& memory);

  Key shape;    // the kernel, the local size, the offset, and the extents, flags and aliasing of objects
  Key numbers;  // the three global sizes, then the lanes of the scalar arguments
  std::vector<ObjectId> objects;  // that the kernel can reach, with views followed
  bool is_concrete = true;        // no number is symbolic or tainted
  bool has_pipe = false;

  // Between object ids and positions in `objects`. The first is false if some object is not among them.
  bool to_positions(std::vector<semantics::Footprint>& footprints) const;
  std::vector<semantics::Footprint> to_objects(std::vector<semantics::Footprint> footprints) const;

  // Lazy bytes that nothing has read are arbitrary, so it does not matter which ones they are.
  Digest hash_of_contents(const semantics::Context& context, const semantics::Memory& memory) const;

 private:
  void add_pointer(const semantics::Memory& memory, Value pointer);
};

// The types that the bytes to be read were written as, and where they are unset. Stored bytes are sampled.
std::set<Key> traits_of(semantics::Context& context, const semantics::Memory& memory,
                        const std::vector<semantics::Footprint>& footprints);

}  // namespace clverify::checker::host
