// `clverify show`: print the IR that the checkers read.
#pragma once

#include "cli/command.h"

namespace clverify::cli {

Command show_command();

}  // namespace clverify::cli
