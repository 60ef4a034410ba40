// A command as data, so that parsing, `--help`, the manual page and shell completions come from one description.
// To add one, write a function that returns a Command, and list it in commands.cpp.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace clverify::cli {

inline constexpr int kExitDefect = 1;
inline constexpr int kExitError = 2;
inline constexpr int kExitInconclusive = 3;

struct Option {
  std::string names;       // "-j,--jobs"
  std::string value_name;  // empty for a flag; "FILE" and "DIR" complete as paths; "a|b" lists the only choices
  std::string help;
  std::function<void(const std::string& value)> take;  // called for each use; may throw std::invalid_argument
};

struct Operands {
  std::vector<std::string> words;
  std::vector<std::string> after_dashes;
};

struct Command {
  std::string name;      // empty for verifying, which needs none
  std::string operands;  // for the usage line: "WITNESS"
  std::string summary;
  std::vector<Option> options;
  std::function<int(const Operands& operands)> run;  // returns the exit status; may throw InputError
};

std::vector<Command> all_commands();  // verifying comes first

// Parses the words after the program's name and runs their command. Returns the exit status.
int run_command_line(std::vector<std::string> words);

// The option's names and choices, one by one.
std::vector<std::string> names_of(const Option& option);
std::vector<std::string> choices_of(const Option& option);

}  // namespace clverify::cli
