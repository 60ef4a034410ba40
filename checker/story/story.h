// From a finding to the steps that the HTML page and `--trace` show.
#pragma once

#include <optional>

#include "checker/outcome/outcome.h"
#include "support/deadline.h"

namespace clverify::checker {

// Runs the witness again, access by access. Where that cannot be done, as for waiting loops, it retells the witness's
// own schedule. `has_open_contents` says that the kernel's buffers could hold anything.
std::optional<Story> tell_story(const Finding& finding, bool has_open_contents, const Deadline& deadline);

}  // namespace clverify::checker
