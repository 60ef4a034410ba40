// How to compile and check one input. The command line and .clverify.toml say it through the same table of keys.
#pragma once

#include <chrono>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "checker/outcome/settings.h"
#include "cli/command.h"

namespace clverify::cli {

using Sizes = std::vector<std::optional<uint64_t>>;  // empty if not given; nullopt for `*`

struct LaunchRequest {
  Sizes global_size;
  Sizes local_size;
  Sizes num_groups;
  Sizes offset;
  std::map<std::string, std::string> arguments;
  std::map<std::string, uint64_t> buffers;

  bool has_size() const { return !global_size.empty() || !local_size.empty() || !num_groups.empty(); }
  bool is_empty() const { return !has_size() && offset.empty() && arguments.empty() && buffers.empty(); }
};

struct Target {
  std::vector<std::string> defines;
  std::vector<std::string> includes;
  std::vector<std::string> prefix_headers;
  std::string cl_std;
  std::string kernel;
  std::string device_profile;
  LaunchRequest launch;
  checker::Settings settings;
};

struct TargetKey {
  enum class Shape : uint8_t { One, Many, Path, Paths };  // `Many` adds up; `One` takes a list as "a,b,c"

  std::string_view key;    // in .clverify.toml
  std::string_view names;  // on the command line
  std::string_view value_name;
  std::string_view help;
  Shape shape = Shape::One;
  void (*apply)(Target& target, const std::string& value) = nullptr;  // throws std::invalid_argument
};

std::span<const TargetKey> target_keys();
const TargetKey& target_key(std::string_view key);  // one of those

// One key with one value. Later settings override earlier ones, or add to them.
struct Setting {
  std::string key;
  std::string value;
};
using SettingList = std::vector<Setting>;

// Throws InputError at `place` if the value is wrong. `spelling` is how the user named the key.
Setting checked_setting(const TargetKey& key, std::string value, std::string_view spelling, const Place& place = {});

Target target_of(const SettingList& settings);

// An option for each key, which appends to `settings`.
std::vector<Option> target_options(SettingList& settings);

// A whole number in decimal or hexadecimal, within limits. Throws std::invalid_argument.
uint64_t parse_count(std::string_view text, uint64_t least, uint64_t most = UINT64_MAX);

// A positive number, perhaps with a fraction. Throws std::invalid_argument.
std::chrono::duration<double> parse_seconds(const std::string& text);

std::vector<std::string> split_at_commas(const std::string& text);  // and trims blanks

}  // namespace clverify::cli
