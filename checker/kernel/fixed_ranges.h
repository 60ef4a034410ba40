// The launches that the explorer would have to cover.
#pragma once

#include <vector>

#include "semantics/launch.h"

namespace clverify::checker {

// Whether running every work-item is likely to cost less than a hard proof.
bool is_small(const semantics::Launch& launch);

// The launch's range if it is fixed. For a small one whose local size is open, a range for each legal choice.
// Otherwise none.
std::vector<semantics::NdRange> fixed_ranges(const semantics::Launch& launch);

}  // namespace clverify::checker
