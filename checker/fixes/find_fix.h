// Looks for a small edit after which a defective kernel is proved.
#pragma once

#include <optional>

#include "checker/fixes/variant.h"
#include "checker/outcome/outcome.h"
#include "checker/outcome/settings.h"

namespace clverify::checker {

// The fix cures every error of the outcome, for the same launch and settings. Throws OutOfTime.
std::optional<Fix> find_fix(const KernelUnderCheck& kernel, const Outcome& outcome, const Settings& settings,
                            const Deadline& deadline);

}  // namespace clverify::checker
