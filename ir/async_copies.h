// A kernel must wait for its asynchronous copies before it ends.
#pragma once

#include "ir/module.h"

namespace clverify::ir {

// Adds a Check to each Return of a flattened kernel, which fails if some copy was followed by no wait at all.
// `simplify` must come after it.
void check_copies_are_awaited(Function& kernel);

}  // namespace clverify::ir
