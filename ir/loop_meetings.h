// All work-items must come to a barrier in the same iteration of each loop that the source has around it.
#pragma once

#include "ir/module.h"

namespace clverify::ir {

// Makes every meeting a part of the natural loop of each source loop around it. It must come before `simplify`.
void keep_meetings_in_loops(Module& module);

}  // namespace clverify::ir
