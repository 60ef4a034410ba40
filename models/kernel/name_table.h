// Tables from names to values that are sorted by the compiler, and so cost nothing at start-up.
#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <span>
#include <string_view>

namespace clverify::models::builtins {

template <class T>
struct Named {
  std::string_view name;
  T value;
};

template <class T, size_t N>
constexpr std::array<Named<T>, N> name_table(const Named<T> (&rows)[N]) {
  std::array<Named<T>, N> table = std::to_array(rows);
  std::sort(table.begin(), table.end(), [](const Named<T>& a, const Named<T>& b) { return a.name < b.name; });
  return table;
}

template <class T, size_t N>
constexpr std::optional<T> look_up(const std::array<Named<T>, N>& table, std::string_view name) {
  const auto row = std::lower_bound(table.begin(), table.end(), name,
                                    [](const Named<T>& a, std::string_view b) { return a.name < b; });
  if (row == table.end() || row->name != name) return std::nullopt;
  return row->value;
}

constexpr bool is_one_of(std::span<const std::string_view> names, std::string_view name) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

// These take the affix off the name, if it is there.
constexpr bool drop_prefix(std::string_view& name, std::string_view prefix) {
  if (!name.starts_with(prefix)) return false;
  name.remove_prefix(prefix.size());
  return true;
}

constexpr bool drop_suffix(std::string_view& name, std::string_view suffix) {
  if (!name.ends_with(suffix)) return false;
  name.remove_suffix(suffix.size());
  return true;
}

}  // namespace clverify::models::builtins
