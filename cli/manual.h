// The manual page and shell completions, written from the commands' own descriptions so that they cannot go stale.
#pragma once

#include "cli/command.h"

namespace clverify::cli {

Command manual_command();
Command completions_command();

}  // namespace clverify::cli
