#include <fmt/format.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <csignal>

#include "cli/command.h"
#include "cli/files.h"
#include "cli/output.h"
#include "report/version.h"
#include "support/error.h"

namespace clverify::cli {
namespace {

// An error must be reported in the format asked for, even if the rest of the command line does not parse.
std::string format_among(const std::vector<std::string>& words) {
  constexpr std::string_view kJoined = "--format=";
  std::string format;
  for (auto word = words.begin(); word != words.end(); ++word) {
    if (word->starts_with(kJoined)) format = word->substr(kJoined.size());
    if (*word == "--format" && word + 1 != words.end()) format = word[1];
  }
  return format;
}

void declare(CLI::App& app, const Option& option) {
  if (option.value_name.empty()) {
    app.add_flag_callback(
           option.names, [&option] { option.take(""); }, option.help)
        ->disable_flag_override();
    return;
  }
  const auto take_all = [&option](const CLI::results_t& values) {
    const std::vector<std::string> choices = choices_of(option);
    for (const std::string& value : values) {
      if (!choices.empty() && std::find(choices.begin(), choices.end(), value) == choices.end()) {
        throw InputError({},
                         fmt::format("{} takes one of {}, not `{}`", option.names, fmt::join(choices, ", "), value));
      }
      try {
        option.take(value);
      } catch (const std::invalid_argument& error) {
        throw InputError({}, fmt::format("{}: {}", names_of(option).back(), error.what()));
      }
    }
    return true;
  };
  app.add_option(option.names, take_all, option.help)->option_text(option.value_name)->take_all();
}

std::string help_of(CLI::App& app, const Command& command, const std::vector<Command>& commands) {
  CLI::Formatter formatter;
  formatter.column_width(34);
  std::string text = fmt::format("{}\n\nUsage: clverify {}[options] {}\n{}", command.summary,
                                 command.name.empty() ? "" : command.name + " ", command.operands,
                                 formatter.make_groups(&app, CLI::AppFormatMode::Normal));
  if (!command.name.empty()) return text;
  text += "\nOther commands, each with its own --help:\n";
  for (const Command& other : commands) {
    if (!other.name.empty()) text += fmt::format("  {:<14}{}\n", other.name, other.summary);
  }
  return text + "\nExit status: 0 verified, conditional or accepted; 1 defect; 2 error; 3 inconclusive.\n";
}

int parse_and_run(const Command& command, const std::vector<Command>& commands, std::vector<std::string> words,
                  Operands operands) {
  CLI::App app;
  app.allow_extras();
  app.set_help_flag("-h,--help", "Print this help");
  app.set_version_flag("--version", "", "Print the version");
  for (const Option& option : command.options) declare(app, option);
  try {
    std::reverse(words.begin(), words.end());
    app.parse(words);
  } catch (const CLI::CallForHelp&) {
    write_output(help_of(app, command, commands));
    return 0;
  } catch (const CLI::CallForVersion&) {
    write_output(fmt::format("clverify {}\n", report::kVersion));
    return 0;
  } catch (const CLI::ParseError& error) {
    throw InputError({}, fmt::format("{}; see `clverify --help`", error.what()));
  }
  operands.words = app.remaining();
  for (const std::string& word : operands.words) {
    if (word.starts_with('-'))
      throw InputError({}, fmt::format("there is no option `{}`; see `clverify --help`", word));
  }
  return command.run(operands);
}

}  // namespace

std::vector<std::string> names_of(const Option& option) { return CLI::detail::split(option.names, ','); }

std::vector<std::string> choices_of(const Option& option) {
  if (option.value_name.find('|') == std::string::npos) return {};
  return CLI::detail::split(option.value_name, '|');
}

int run_command_line(std::vector<std::string> words) {
  // Past a limit on file sizes, a write must fail as on a full disk. Unlike SIG_IGN, a handler is not inherited.
  std::signal(SIGXFSZ, [](int /*number*/) {});
  Operands operands;
  if (const auto dashes = std::find(words.begin(), words.end(), "--"); dashes != words.end()) {
    operands.after_dashes.assign(dashes + 1, words.end());
    words.erase(dashes, words.end());
  }
  const std::vector<Command> commands = all_commands();
  auto command = std::find_if(commands.begin() + 1, commands.end(),
                              [&](const Command& each) { return !words.empty() && each.name == words.front(); });
  if (command == commands.end()) {
    command = commands.begin();
  } else {
    words.erase(words.begin());
  }
  try {
    return parse_and_run(*command, commands, words, std::move(operands));
  } catch (const LocatedError& error) {
    return print_failure({error.place(), error.what()}, format_among(words));
  } catch (const std::exception& error) {
    return print_failure({{}, error.what()}, format_among(words));
  }
}

}  // namespace clverify::cli
