#include "cli/command.h"
#include "cli/explain.h"
#include "cli/manual.h"
#include "cli/record.h"
#include "cli/replay.h"
#include "cli/show.h"
#include "cli/verify.h"

namespace clverify::cli {

std::vector<Command> all_commands() {
  return {
      verify_command(),  replay_command(), devices_command(), record_command(),
      explain_command(), show_command(),   manual_command(),  completions_command(),
  };
}

}  // namespace clverify::cli
