// `--fix`: the only place where clverify edits the user's files.
#pragma once

#include <vector>

#include "report/report.h"

namespace clverify::cli {

struct Fixing {
  std::vector<Label> applied;
  std::vector<Label> failures;  // one for each file that was left as it was
};

// Applies the fixes of the findings that are not suppressed. Of two that touch the same lines, it takes the first.
Fixing apply_fixes(const report::Report& report);

}  // namespace clverify::cli
