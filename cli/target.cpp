#include "cli/target.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <cctype>
#include <charconv>
#include <cstdlib>
#include <stdexcept>

#include "support/error.h"

namespace clverify::cli {
namespace {

constexpr std::string_view kStandards = "CL1.0|CL1.1|CL1.2|CL2.0|CL3.0";
constexpr std::string_view kProgressModels = "device|spec|obe|hsa|lobe|fair";  // in the order of checker::Progress
constexpr std::string_view kEngines = "both|prover|explorer";                  // and of checker::Engine

size_t choice_among(std::string_view choices, const std::string& value) {
  const std::vector<std::string> list = choices_of({.value_name = std::string(choices)});
  const auto found = std::find(list.begin(), list.end(), value);
  if (found == list.end()) throw std::invalid_argument(fmt::format("`{}` is none of {}", value, fmt::join(list, ", ")));
  return static_cast<size_t>(found - list.begin());
}

// "64,2", "*", or GPUVerify's "[64,2]".
Sizes parse_sizes(const std::string& text, uint64_t least) {
  const bool has_brackets = text.starts_with('[') && text.ends_with(']');
  Sizes sizes;
  for (const std::string& part : split_at_commas(has_brackets ? text.substr(1, text.size() - 2) : text)) {
    sizes.push_back(part == "*" ? std::nullopt : std::optional(parse_count(part, least)));
  }
  if (sizes.size() > 3) throw std::invalid_argument("a launch has at most 3 dimensions");
  return sizes;
}

std::pair<std::string, std::string> parse_assignment(const std::string& text) {
  const size_t equals = text.find('=');
  if (equals == 0 || equals == std::string::npos) {
    throw std::invalid_argument(fmt::format("`{}` is not of the form NAME=VALUE", text));
  }
  return {boost::trim_copy(text.substr(0, equals)), boost::trim_copy(text.substr(equals + 1))};
}

void set_define(Target& target, const std::string& value) {
  if (value.empty() || (std::isalpha(static_cast<unsigned char>(value[0])) == 0 && value[0] != '_')) {
    throw std::invalid_argument(fmt::format("`{}` does not start with a macro's name", value));
  }
  target.defines.push_back(value);
}

void set_standard(Target& target, const std::string& value) {
  choice_among(kStandards, value);
  target.cl_std = value;
}

void set_argument(Target& target, const std::string& text) {
  const auto [name, value] = parse_assignment(text);
  target.launch.arguments[name] = value;
}

void set_buffer(Target& target, const std::string& text) {
  const auto [name, count] = parse_assignment(text);
  target.launch.buffers[name] = parse_count(count, 0);
}

void set_kinds(Target& target, const std::string& value) {
  std::vector<std::string_view> names;
  for (size_t index = 0; index < kKindCount; ++index) names.push_back(name_of(static_cast<Kind>(index)));
  const std::string choices = fmt::format("{}", fmt::join(names, "|"));
  target.settings.kinds = {};
  for (const std::string& name : split_at_commas(value)) {
    target.settings.kinds.insert(static_cast<Kind>(choice_among(choices, name)));
  }
}

void set_sub_group_size(Target& target, const std::string& value) {
  const uint64_t size = parse_count(value, 1, 128);
  if (!std::has_single_bit(size)) throw std::invalid_argument(fmt::format("{} is not a power of two", size));
  target.settings.sub_group_size = static_cast<unsigned>(size);
}

using Shape = TargetKey::Shape;

constexpr TargetKey kTargetKeys[] = {
    {"kernel", "--kernel", "NAME", "Check only this kernel", Shape::One,
     [](Target& target, const std::string& value) { target.kernel = value; }},
    {"global-size", "--global-size,--global_size", "X[,Y[,Z]]", "The global size; * leaves a dimension open",
     Shape::One, [](Target& target, const std::string& value) { target.launch.global_size = parse_sizes(value, 1); }},
    {"local-size", "--local-size,--local_size", "X[,Y[,Z]]", "The size of a work-group", Shape::One,
     [](Target& target, const std::string& value) { target.launch.local_size = parse_sizes(value, 1); }},
    {"num-groups", "--num-groups,--num_groups", "X[,Y[,Z]]", "The number of work-groups", Shape::One,
     [](Target& target, const std::string& value) { target.launch.num_groups = parse_sizes(value, 1); }},
    {"global-offset", "--global-offset,--global_offset", "X[,Y[,Z]]", "The global offset; 0 if a size is given",
     Shape::One, [](Target& target, const std::string& value) { target.launch.offset = parse_sizes(value, 0); }},
    {"args", "--arg", "NAME=VALUE", "Fix a scalar argument, or a vector as 1,2,3,4", Shape::Many, set_argument},
    {"buffers", "--buffer", "NAME=COUNT", "The length of a pointer argument, in elements", Shape::Many, set_buffer},
    {"defines", "-D", "NAME[=VALUE]", "Define a macro", Shape::Many, set_define},
    {"includes", "-I", "DIR", "Look for included files here", Shape::Paths,
     [](Target& target, const std::string& value) { target.includes.push_back(value); }},
    {"prefix-headers", "--prefix-header", "FILE", "Include this file first, as a compiler's -include does",
     Shape::Paths, [](Target& target, const std::string& value) { target.prefix_headers.push_back(value); }},
    {"cl-std", "--cl-std", kStandards, "The version of OpenCL C", Shape::One, set_standard},
    {"check", "--check", "KIND[,KIND...]", "Look only for these kinds of finding", Shape::One, set_kinds},
    {"no-infer", "--no-infer", "", "Assume nothing about open arguments and sizes", Shape::One,
     [](Target& target, const std::string& value) { target.settings.infers = choice_among("false|true", value) == 0; }},
    {"progress", "--progress", kProgressModels, "The scheduler model for deadlocks", Shape::One,
     [](Target& target, const std::string& value) {
       target.settings.progress = static_cast<checker::Progress>(choice_among(kProgressModels, value));
     }},
    {"sub-group-size", "--sub-group-size", "N", "The device's sub-group size", Shape::One, set_sub_group_size},
    {"resident-groups", "--resident-groups", "N", "How many work-groups are sure to run together", Shape::One,
     [](Target& target, const std::string& value) { target.settings.resident_groups = parse_count(value, 1); }},
    {"device-profile", "--device-profile", "FILE", "The target device, from clinfo --json", Shape::Path,
     [](Target& target, const std::string& value) { target.device_profile = value; }},
    {"engine", "--engine", kEngines, "Use one engine alone, to test it against the other", Shape::One,
     [](Target& target, const std::string& value) {
       target.settings.engine = static_cast<checker::Engine>(choice_among(kEngines, value));
     }},
};

}  // namespace

std::span<const TargetKey> target_keys() { return kTargetKeys; }

Setting checked_setting(const TargetKey& key, std::string value, std::string_view spelling, const Place& place) {
  try {
    if (value.empty()) throw std::invalid_argument("the value is empty");
    if (value.find('\0') != std::string::npos) throw std::invalid_argument("the value holds a NUL character");
    Target scratch;
    key.apply(scratch, value);
  } catch (const std::invalid_argument& error) {
    throw InputError(place, fmt::format("{}: {}", spelling, error.what()));
  }
  return {std::string(key.key), std::move(value)};
}

const TargetKey& target_key(std::string_view key) {
  return *std::find_if(std::begin(kTargetKeys), std::end(kTargetKeys),
                       [&](const TargetKey& each) { return each.key == key; });
}

Target target_of(const SettingList& settings) {
  Target target;
  for (const Setting& setting : settings) target_key(setting.key).apply(target, setting.value);
  return target;
}

std::vector<Option> target_options(SettingList& settings) {
  std::vector<Option> options;
  for (const TargetKey& key : kTargetKeys) {
    const auto take = [&settings, &key](const std::string& value) {
      const std::string_view spelling = key.names.substr(0, key.names.find(','));
      // Two `--check` options add up, though together they override the configuration file.
      if (key.key == "check" && !settings.empty() && settings.back().key == key.key) {
        settings.back() = checked_setting(key, settings.back().value + "," + value, spelling);
      } else {
        settings.push_back(checked_setting(key, key.value_name.empty() ? "true" : value, spelling));
      }
    };
    options.push_back({std::string(key.names), std::string(key.value_name), std::string(key.help), take});
  }
  return options;
}

uint64_t parse_count(std::string_view text, uint64_t least, uint64_t most) {
  const bool is_hexadecimal = text.starts_with("0x") || text.starts_with("0X");
  const char* end = text.data() + text.size();
  uint64_t count = 0;
  const auto parsed = std::from_chars(text.data() + (is_hexadecimal ? 2 : 0), end, count, is_hexadecimal ? 16 : 10);
  if (parsed.ec == std::errc() && parsed.ptr == end && count >= least && count <= most) return count;
  const std::string limit = most == UINT64_MAX ? "2^64 - 1" : std::to_string(most);
  throw std::invalid_argument(fmt::format("`{}` is not a whole number from {} to {}", text, least, limit));
}

std::chrono::duration<double> parse_seconds(const std::string& text) {
  constexpr double kMostSeconds = 1e9;  // a clock can still count to it
  char* end = nullptr;
  const double seconds = std::strtod(text.c_str(), &end);
  if (*end == '\0' && seconds > 0) return std::chrono::duration<double>(std::min(seconds, kMostSeconds));
  throw std::invalid_argument(fmt::format("`{}` is not a positive number of seconds", text));
}

std::vector<std::string> split_at_commas(const std::string& text) {
  std::vector<std::string> parts;
  boost::split(parts, text, boost::is_any_of(","));
  for (std::string& part : parts) boost::trim(part);
  return parts;
}

}  // namespace clverify::cli
