// The parts of `check_progress`, for whoever can prove a protocol without a search.
#pragma once

#include <optional>

#include "checker/explorer/deadlock_search.h"

namespace clverify::checker {

// At any launch, fixed or open. Only a fixed one can be proved.
DeadlockVerdict decide_deadlock(semantics::Context& context, const semantics::Launch& launch, const Settings& settings,
                                Thoroughness thoroughness);

// The warning for a launch that ends under the chosen model, if a quick look shows that under `spec` it need not.
std::optional<Finding> find_progress_assumption(semantics::Context& context, const semantics::Launch& launch,
                                                const Settings& settings);

// What a proof under these settings takes the scheduler to do.
std::string describe_progress(const Settings& settings);

}  // namespace clverify::checker
