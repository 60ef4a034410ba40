// What can be seen of a kernel without running it or proving anything.
#pragma once

#include <vector>

#include "semantics/launch.h"

namespace clverify::checker::host {

// All of each buffer that some instruction may read or write. The launch's arguments point into `memory`.
std::vector<semantics::Footprint> widest_footprints(const semantics::Launch& launch, const semantics::Memory& memory);

}  // namespace clverify::checker::host
