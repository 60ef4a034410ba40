// From the paths on the command line, and the configuration files above them, to tasks.
#pragma once

#include <string>
#include <vector>

#include "cli/command.h"
#include "cli/task.h"

namespace clverify::cli {

struct InputOptions {
  SettingList settings;
  std::string language;  // from `-x`
  std::string config;
  bool ignores_config = false;
  std::string compile_commands;
  bool is_syntax_only = false;
};

// The options that fill `options` in.
std::vector<Option> input_options(InputOptions& options);

struct Inputs {
  std::vector<Task> tasks;
  std::string baseline;  // these two come from the first configuration file that applies
  bool allows_inconclusive = false;
};

// Throws InputError.
Inputs gather_inputs(const InputOptions& options, const Operands& operands);

}  // namespace clverify::cli
