// The verdict on a .cvl program.
#pragma once

#include "checker/outcome/outcome.h"
#include "checker/outcome/settings.h"

namespace clverify::checker {

// From `main`, for every schedule and input. Throws InputError for assumptions that no run meets.
Outcome check_concurrent_program(semantics::Context& context, const std::shared_ptr<const ir::Module>& module,
                                 const Settings& settings);

}  // namespace clverify::checker
