// The commands that move bytes, for buffers, images and SVM alike.
#pragma once

#include "models/opencl/request.h"

namespace clverify::models::opencl {

// Moves the bytes now, converting between texels and elements if one end has a format.
Effects perform_transfer(Call& call, const End& destination, const End& source);

// Reports a stray end on the host at once.
Command transfer(Request& request, const End& destination, const End& source);

// A read or a write of `memory`, which refreshes it if the host's end is its own host pointer.
Command host_transfer(Request& request, const MemoryObject& memory, const End& on_device, const Region& on_host,
                      bool reads);

// Rejects ends that overlap.
Command disjoint_copy(Request& request, const End& destination, const End& source);

// Rejects a fill's pattern unless it is there, and its size is a power of two up to 128 that divides `offset` and
// `bytes`.
void require_pattern(semantics::Value pattern, uint64_t pattern_bytes, uint64_t offset, uint64_t bytes);

Command filling(const Request& request, const End& destination, Filler filler);

void require_migration_flags(uint64_t flags);
Command migration(const Request& request, std::vector<Region> regions, uint64_t flags);

}  // namespace clverify::models::opencl
