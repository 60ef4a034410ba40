#include "cli/config.h"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <boost/locale/utf.hpp>

#include "cli/toml.h"
#include "support/error.h"

namespace clverify::cli {
namespace {

// The parser recurses once for each part of a dotted key, without a limit of its own.
constexpr size_t kMaxConfigBytes = 512 << 10;

constexpr std::string_view kReplacementCharacter = "\uFFFD";

// TOML must be UTF-8, but a comment in another encoding does no harm.
std::string as_utf8(std::string_view text) {
  std::string valid;
  for (const char* at = text.begin(); at != text.end();) {
    const char* start = at;
    const bool is_valid =
        boost::locale::utf::is_valid_codepoint(boost::locale::utf::utf_traits<char>::decode(at, text.end()));
    if (!is_valid) at = start + 1;
    valid += is_valid ? std::string_view(start, at) : kReplacementCharacter;
  }
  return valid;
}

class ConfigReader {
 public:
  explicit ConfigReader(const std::filesystem::path& path) : file_(SourceFile::read(path)) {
    config_.folder = std::filesystem::absolute(path).lexically_normal().parent_path();
  }

  Config run() {
    if (file_->text().size() > kMaxConfigBytes) {
      throw InputError({file_->name()},
                       fmt::format("this file is larger than the limit of {} KiB", kMaxConfigBytes >> 10));
    }
    toml::table root;
    try {
      root = toml::parse(as_utf8(file_->text()));
    } catch (const toml::parse_error& error) {
      throw InputError(place_of(error.source()), std::string(error.description()));
    }
    config_.settings = settings_in(root, {"exclude", "baseline", "allow-inconclusive", "kernels", "host"});
    config_.exclusions = patterns_in(root.get("exclude"));
    if (const toml::node* baseline = root.get("baseline")) config_.baseline = path_of(scalar_text(*baseline));
    if (const toml::node* allows = root.get("allow-inconclusive")) {
      require(allows->is_boolean(), *allows, "`allow-inconclusive` is true or false");
      config_.allows_inconclusive = allows->value_or(false);
    }
    for (const toml::table* rule : tables_in(root, "kernels")) read_rule(*rule);
    for (const toml::table* host : tables_in(root, "host")) read_host(*host);
    return std::move(config_);
  }

 private:
  Place place_of(const toml::source_region& region) const {
    return {file_->name(), region.begin.line, region.begin.column, 1, std::string(file_->line(region.begin.line))};
  }

  void require(bool holds, const toml::node& node, const std::string& cause) const {
    if (!holds) throw InputError(place_of(node.source()), cause);
  }

  std::string path_of(const std::string& text) const {
    return from_working_folder(config_.folder / boost::replace_all_copy(text, "\\", "/"));
  }

  std::string scalar_text(const toml::node& node) const {
    if (const auto* text = node.as_string()) {
      require(text->get().find(kReplacementCharacter) == std::string::npos, node,
              "this is not UTF-8; save the file as UTF-8");
      return text->get();
    }
    if (const auto* number = node.as_integer()) return std::to_string(number->get());
    if (const auto* number = node.as_floating_point()) return fmt::format("{:#}", number->get());
    require(node.is_boolean(), node, "a string or a number belongs here");
    return node.value_or(false) ? "true" : "false";
  }

  // A list's items, a single value, or a table's entries as NAME=VALUE.
  std::vector<std::string> texts_in(const toml::node* node) const {
    std::vector<std::string> texts;
    if (node == nullptr) return texts;
    if (const toml::table* table = node->as_table()) {
      for (const auto& [name, value] : *table) {
        require(!value.is_table(), value, "a string or a number belongs here");
        texts.push_back(fmt::format("{}={}", name.str(), fmt::join(texts_in(&value), ",")));
      }
    } else if (const toml::array* list = node->as_array()) {
      for (const toml::node& item : *list) texts.push_back(scalar_text(item));
    } else {
      texts.push_back(scalar_text(*node));
    }
    return texts;
  }

  std::vector<std::string> patterns_in(const toml::node* node) const {
    std::vector<std::string> patterns = texts_in(node);
    for (std::string& pattern : patterns) boost::replace_all(pattern, "\\", "/");
    return patterns;
  }

  std::vector<std::string> paths_in(const toml::node* node) const {
    std::vector<std::string> paths = texts_in(node);
    for (std::string& path : paths) path = path_of(path);
    return paths;
  }

  std::vector<const toml::table*> tables_in(const toml::table& parent, std::string_view key) const {
    std::vector<const toml::table*> tables;
    const toml::node* node = parent.get(key);
    if (node == nullptr) return tables;
    if (node->is_table()) return {node->as_table()};
    require(node->is_array_of_tables(), *node, fmt::format("`{0}` is a list of tables; start each with [[{0}]]", key));
    for (const toml::node& item : *node->as_array()) tables.push_back(item.as_table());
    return tables;
  }

  // Every key must be a setting, or one of the table's own.
  SettingList settings_in(const toml::table& table, std::vector<std::string_view> known) const {
    SettingList settings;
    for (const TargetKey& key : target_keys()) {
      known.push_back(key.key);
      const toml::node* node = table.get(key.key);
      if (node == nullptr) continue;
      using Shape = TargetKey::Shape;
      const bool is_path = key.shape == Shape::Path || key.shape == Shape::Paths;
      std::vector<std::string> values = is_path ? paths_in(node) : texts_in(node);
      if (key.shape == Shape::One) values = {fmt::format("{}", fmt::join(values, ","))};
      for (const std::string& value : values) {
        settings.push_back(checked_setting(key, value, key.key, place_of(node->source())));
      }
    }
    for (const auto& [name, value] : table) {
      if (std::find(known.begin(), known.end(), name.str()) != known.end()) continue;
      throw InputError(place_of(name.source()),
                       fmt::format("there is no key `{}` here; the keys are: {}", name.str(), fmt::join(known, ", ")));
    }
    return settings;
  }

  void read_rule(const toml::table& table) {
    Config::KernelRule rule{patterns_in(table.get("path")), settings_in(table, {"path", "launch"})};
    require(!rule.patterns.empty(), table, "[[kernels]] needs a `path`");
    for (const toml::table* launch : tables_in(table, "launch")) rule.launches.push_back(settings_in(*launch, {}));
    config_.rules.push_back(std::move(rule));
  }

  void read_host(const toml::table& table) {
    Task host{.input = Task::Input::Host,
              .sources = paths_in(table.get("sources")),
              .kernel_files = paths_in(table.get("kernels")),
              .host_arguments = texts_in(table.get("argv")),
              .settings = settings_in(table, {"sources", "kernels", "argv"})};
    require(!host.sources.empty(), table, "[[host]] needs `sources`");
    const Target target = target_of(host.settings);
    require(target.launch.is_empty() && target.kernel.empty(), table,
            "a host makes its own launches; its command line goes in `argv`");
    config_.hosts.push_back(std::move(host));
  }

  std::shared_ptr<const SourceFile> file_;
  Config config_;
};

}  // namespace

Config Config::read(const std::filesystem::path& path) { return ConfigReader(path).run(); }

bool Config::matches(const std::vector<std::string>& patterns, const std::filesystem::path& file) const {
  const std::filesystem::path relative = std::filesystem::absolute(file).lexically_normal().lexically_relative(folder);
  return std::any_of(patterns.begin(), patterns.end(),
                     [&](const std::string& pattern) { return matches_pattern(pattern, relative); });
}

bool matches_pattern(const std::string& pattern, const std::filesystem::path& relative) {
  const std::vector<std::filesystem::path> names(relative.begin(), relative.end());
  // Whether the pattern so far can match the first n names.
  std::vector<bool> reaches(names.size() + 1, pattern.find('/') >= pattern.size() - 1);
  reaches[0] = true;
  for (const std::filesystem::path& part : std::filesystem::path(pattern).relative_path()) {
    if (part.empty() || part == ".") continue;
    std::vector<bool> next(names.size() + 1, false);
    for (size_t count = 0; count <= names.size(); ++count) {
      next[count] = part == "**"
                        ? reaches[count] || (count > 0 && next[count - 1])
                        : count > 0 && reaches[count - 1] && fnmatch(part.c_str(), names[count - 1].c_str(), 0) == 0;
    }
    reaches = std::move(next);
  }
  return !pattern.empty() && std::find(reaches.begin(), reaches.end(), true) != reaches.end();
}

std::string from_working_folder(const std::filesystem::path& absolute) {
  const std::filesystem::path normal = absolute.lexically_normal();
  const std::filesystem::path relative = normal.lexically_proximate(std::filesystem::current_path());
  return relative.native().size() <= normal.native().size() ? relative.string() : normal.string();
}

}  // namespace clverify::cli
