// A .clverify.toml: how each part of a repository is compiled and launched. docs/pre-commit.md describes its keys.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "cli/task.h"

namespace clverify::cli {

inline constexpr const char* kConfigName = ".clverify.toml";

// Paths in the file are relative to its folder. Here they are as from the working folder, but for the patterns.
struct Config {
  struct KernelRule {
    std::vector<std::string> patterns;
    SettingList settings;
    std::vector<SettingList> launches;
  };

  std::filesystem::path folder;  // absolute
  std::vector<std::string> exclusions;
  std::string baseline;
  bool allows_inconclusive = false;
  SettingList settings;
  std::vector<KernelRule> rules;
  std::vector<Task> hosts;

  static Config read(const std::filesystem::path& path);  // needs a large stack; throws InputError

  bool matches(const std::vector<std::string>& patterns, const std::filesystem::path& file) const;
};

// As in .gitignore: `*` and `?` stay within a name, `**` spans folders, a pattern without a slash matches at any depth,
// and one that matches a folder matches all that is in it.
bool matches_pattern(const std::string& pattern, const std::filesystem::path& relative);

// The shortest of the path as from the working folder, and the absolute one.
std::string from_working_folder(const std::filesystem::path& absolute);

}  // namespace clverify::cli
