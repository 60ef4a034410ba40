#include "cli/compile_commands.h"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "cli/config.h"
#include "support/error.h"
#include "support/json.h"

namespace clverify::cli {
namespace {

// In `command`, quotes group and a backslash escapes the next character; nothing is expanded.
std::vector<std::string> words_of(const nlohmann::json& entry) {
  if (entry.contains("arguments")) return entry["arguments"].get<std::vector<std::string>>();
  std::vector<std::string> words(1);
  const auto command = entry.at("command").get<std::string>();
  char quote = 0;
  for (size_t at = 0; at < command.size(); ++at) {
    const char character = command[at];
    if (character == '\\' && quote != '\'' && at + 1 < command.size()) {
      words.back() += command[++at];
    } else if (quote == 0 ? character == '"' || character == '\'' : character == quote) {
      quote = quote == 0 ? character : '\0';
    } else if (character != ' ' || quote != 0) {
      words.back() += character;
    } else if (!words.back().empty()) {
      words.emplace_back();
    }
  }
  return words;
}

std::string macro_name(const std::string& define) { return define.substr(0, define.find_first_of("=(")); }

void obey_flag(SettingList& settings, std::string_view flag, const std::string& value,
               const std::filesystem::path& folder, const Place& database) {
  if (flag == "-D" || flag == "-U") {
    std::erase_if(settings, [&](const Setting& old) {
      return old.key == "defines" && macro_name(old.value) == macro_name(value);
    });
    if (flag == "-D") settings.push_back(checked_setting(target_key("defines"), value, flag, database));
    return;
  }
  const std::filesystem::path path = (folder / value).lexically_normal();
  if (path.string().starts_with("/usr/include")) return;  // clverify has its own versions of the system's headers
  // A compiler looks for a header in its working folder, and then as for any `#include`.
  std::error_code error;
  const bool is_header = flag == "-include";
  const std::string name = is_header && !std::filesystem::exists(path, error) ? value : from_working_folder(path);
  settings.push_back(checked_setting(target_key(is_header ? "prefix-headers" : "includes"), name, flag, database));
}

SettingList settings_of_entry(const nlohmann::json& entry, const std::filesystem::path& folder, const Place& database) {
  SettingList settings;
  std::vector<std::string> words = words_of(entry);
  std::erase(words, "-Xclang");
  for (size_t at = 0; at < words.size(); ++at) {
    for (const std::string_view flag : {"-D", "-U", "-I", "-iquote", "-isystem", "-include"}) {
      if (!words[at].starts_with(flag) || words[at] == "-include-pch") continue;
      const bool has_own_word = words[at] == flag && at + 1 < words.size();
      obey_flag(settings, flag, has_own_word ? words[++at] : words[at].substr(flag.size()), folder, database);
      break;
    }
  }
  return settings;
}

// A host's units are compiled under one set of options.
void merge_settings(SettingList& all, const SettingList& added, const std::string& source) {
  for (const Setting& setting : added) {
    const auto old = std::find_if(all.begin(), all.end(), [&](const Setting& other) {
      if (other.key != setting.key) return false;
      return setting.key == "defines" ? macro_name(other.value) == macro_name(setting.value)
                                      : other.value == setting.value;
    });
    if (old == all.end()) {
      all.push_back(setting);
    } else if (old->value != setting.value) {
      throw InputError({source}, fmt::format("this file is compiled with -D{} and another with -D{}, but clverify "
                                             "compiles all of a host's files alike",
                                             setting.value, old->value));
    }
  }
}

}  // namespace

SettingList settings_from_compile_commands(std::filesystem::path database, const std::vector<std::string>& sources) {
  if (std::filesystem::is_directory(database)) database /= "compile_commands.json";
  SettingList settings;
  read_json_file(database, "this is not a compilation database", [&](const nlohmann::json& entries) {
    const auto folder_of = [&](const nlohmann::json& entry) {
      return std::filesystem::absolute(database).parent_path() / entry.at("directory").get<std::string>();
    };
    for (const std::string& source : sources) {
      const auto entry = std::find_if(entries.begin(), entries.end(), [&](const nlohmann::json& each) {
        std::error_code missing;
        return std::filesystem::equivalent(folder_of(each) / each.at("file").get<std::string>(), source, missing);
      });
      if (entry == entries.end())
        throw InputError({source}, fmt::format("{} does not list this file", database.string()));
      merge_settings(settings, settings_of_entry(*entry, folder_of(*entry), {database.string()}), source);
    }
  });
  return settings;
}

}  // namespace clverify::cli
