// Calls that disagree with their callee, which C allows when no prototype was in sight.
#pragma once

#include "ir/module.h"

namespace clverify::frontend {

// Makes each direct call in `function` pass and expect the scalars of the callee's definition, as registers would:
// integers are resized, spare arguments are dropped, and anything else is an unset value.
void adapt_loose_calls(const ir::Module& module, ir::Function& function);

}  // namespace clverify::frontend
