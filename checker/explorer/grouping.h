// Launches whose local size is open, but makes no difference.
#pragma once

#include "semantics/launch.h"

namespace clverify::checker {

// Whether the way in which work-items are grouped can change what they do.
bool depends_on_groups(const ir::Function& kernel);

// If groups do not matter to a kernel, these order its work-items least.
semantics::NdRange in_groups_of_one(semantics::NdRange range);

}  // namespace clverify::checker
