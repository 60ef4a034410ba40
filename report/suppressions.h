// `// clverify: allow(KIND) reason`, on one of a finding's lines or the line above.
#pragma once

#include "report/report.h"

namespace clverify::report {

// Marks the entries that such a comment allows. A kind that does not exist gets a warning.
void suppress_by_comments(Report& report);

}  // namespace clverify::report
