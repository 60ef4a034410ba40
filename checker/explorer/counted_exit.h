// Whether a loop's own counter is sure to lead out of it.
#pragma once

#include "checker/explorer/dependence.h"

namespace clverify::checker {

// `exit` is a Branch that each iteration comes to.
bool is_counted_exit(const Dependence& dependence, uint32_t loop, ir::ValueId exit);

}  // namespace clverify::checker
