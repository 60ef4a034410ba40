// `--fix`: the only place where clverify edits the user's files.
#pragma once

#include <vector>

#include "report/report.h"

namespace clverify::cli {

// Applies the fixes of the findings that are not suppressed, and returns what it did. Of two fixes that touch the same
// lines, it takes the first. Throws InputError.
std::vector<Label> apply_fixes(const report::Report& report);

}  // namespace clverify::cli
