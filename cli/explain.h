// `clverify explain KIND`: that kind's section of docs/findings.md.
#pragma once

#include "cli/command.h"

namespace clverify::cli {

Command explain_command();

}  // namespace clverify::cli
