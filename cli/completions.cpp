#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>

#include "cli/files.h"
#include "cli/manual.h"
#include "support/diagnostic.h"
#include "support/error.h"

namespace clverify::cli {
namespace {

bool takes_path(const Option& option) { return option.value_name == "FILE" || option.value_name == "DIR"; }

// The values to offer, with blanks between them.
std::string offered_values(const Option& option) {
  std::vector<std::string> values = choices_of(option);
  for (size_t index = 0; index < kKindCount && option.value_name.starts_with("KIND"); ++index) {
    values.emplace_back(name_of(static_cast<Kind>(index)));
  }
  return fmt::format("{}", fmt::join(values, " "));
}

std::string command_names(const std::vector<Command>& commands) {
  std::string names;
  for (const Command& command : commands) names += command.name.empty() ? "" : " " + command.name;
  return names.substr(1);
}

// The script is a `case` on the first word, in which verifying must come last.
template <class Arm>
std::string case_arms(const std::vector<Command>& commands, const Arm& arm_of) {
  std::string arms;
  for (auto command = commands.rbegin(); command != commands.rend(); ++command) {
    arms += fmt::format("  {})\n{}    ;;\n", command->name.empty() ? "*" : command->name, arm_of(*command));
  }
  return arms;
}

std::string bash_script(const std::vector<Command>& commands) {
  const auto arm_of = [](const Command& command) {
    std::string names = "--help";
    std::string values;
    for (const Option& option : command.options) {
      names += fmt::format(" {}", fmt::join(names_of(option), " "));
      if (option.value_name.empty()) continue;
      values += fmt::format("      {}) {}return ;;\n", fmt::join(names_of(option), "|"),
                            takes_path(option) ? "" : fmt::format("_clverify_offer '{}'; ", offered_values(option)));
    }
    return fmt::format("    options='{}'\n    case $3 in\n{}    esac\n", names, values);
  };
  return fmt::format(R"(_clverify_offer() {{
  mapfile -t COMPREPLY < <(compgen -W "$1" -- "${{COMP_WORDS[COMP_CWORD]}}")
}}

_clverify() {{
  local options
  COMPREPLY=()
  case ${{COMP_WORDS[1]}} in
{}  esac
  if [[ $2 == -* ]]; then
    _clverify_offer "$options"
  elif ((COMP_CWORD == 1)); then
    compopt -o filenames 2>/dev/null
    mapfile -t COMPREPLY < <(compgen -f -W '{}' -- "$2")
  fi
}}

complete -o default -F _clverify clverify
)",
                     case_arms(commands, arm_of), command_names(commands));
}

std::string zsh_script(const std::vector<Command>& commands) {
  const auto arm_of = [&](const Command& command) {
    std::string arm = command.name.empty() ? "" : "    shift words; ((CURRENT--))\n";
    arm += "    _arguments '--help[Print the help]'";
    for (const Option& option : command.options) {
      const std::string action = takes_path(option) ? "_files" : fmt::format("({})", offered_values(option));
      for (const std::string& name : names_of(option)) {
        arm += fmt::format(" \\\n      '*{}[{}]{}'", name, boost::replace_all_copy(option.help, "'", "'\\''"),
                           option.value_name.empty() ? "" : ":value:" + action);
      }
    }
    arm += " \\\n      '*:path:_files'\n";
    if (command.name.empty()) arm += fmt::format("    ((CURRENT == 2)) && compadd {}\n", command_names(commands));
    return arm;
  };
  return fmt::format("#compdef clverify\n\ncase $words[2] in\n{}esac\n", case_arms(commands, arm_of));
}

std::string fish_script(const std::vector<Command>& commands) {
  const auto quoted = [](const std::string& text) { return "'" + boost::replace_all_copy(text, "'", "\\'") + "'"; };
  std::string script;
  for (const Command& command : commands) {
    const std::string condition = command.name.empty() ? "not __fish_seen_subcommand_from " + command_names(commands)
                                                       : "__fish_seen_subcommand_from " + command.name;
    if (!command.name.empty()) {
      script += fmt::format("complete -c clverify -n __fish_use_subcommand -a {} -d {}\n", command.name,
                            quoted(command.summary));
    }
    for (const Option& option : command.options) {
      script += fmt::format("complete -c clverify -n '{}' -d {}", condition, quoted(option.help));
      for (const std::string& name : names_of(option)) {
        script += name.starts_with("--") ? " -l " + name.substr(2) : " -s " + name.substr(1);
      }
      if (!option.value_name.empty()) script += takes_path(option) ? " -r" : " -x -a " + quoted(offered_values(option));
      script += "\n";
    }
  }
  return script;
}

int print_completions(const Operands& operands) {
  const std::string shell = operands.words.size() == 1 ? operands.words.front() : "";
  const auto script_of = shell == "bash"   ? bash_script
                         : shell == "zsh"  ? zsh_script
                         : shell == "fish" ? fish_script
                                           : nullptr;
  if (script_of == nullptr) throw InputError({}, "`completions` takes one of bash, zsh and fish");
  write_output(script_of(all_commands()));
  return 0;
}

}  // namespace

Command completions_command() {
  return {"completions", "bash|zsh|fish", "Print the completion script for a shell.", {}, print_completions};
}

}  // namespace clverify::cli
