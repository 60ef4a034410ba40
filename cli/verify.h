// The main command: check the inputs and report.
#pragma once

#include "cli/command.h"

namespace clverify::cli {

Command verify_command();

}  // namespace clverify::cli
