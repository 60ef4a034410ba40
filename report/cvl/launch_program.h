// A launch as a .cvl program: a `$spawn` for each work-item.
#pragma once

#include <string>

#include "semantics/launch.h"

namespace clverify::report {

// What the launch leaves open, other than sizes, becomes an `$input`. Throws InputError if a size is open, or if the
// kernel uses something that a .cvl program cannot say.
std::string launch_as_program(semantics::Context& context, const semantics::Launch& launch);

}  // namespace clverify::report
