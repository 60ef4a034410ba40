// `clverify record`: capture the OpenCL calls of any program.
#pragma once

#include "cli/command.h"

namespace clverify::cli {

Command record_command();

}  // namespace clverify::cli
