// What can be seen of a kernel without running it or proving anything.
#pragma once

#include <vector>

#include "semantics/launch.h"

namespace clverify::checker::host {

// All of each buffer that some instruction may read or write. The launch's arguments point into `memory`.
std::vector<semantics::Footprint> widest_footprints(const semantics::Launch& launch, const semantics::Memory& memory);

// Whether the way in which work-items are grouped can change what they do.
bool depends_on_groups(const ir::Function& kernel);

}  // namespace clverify::checker::host
