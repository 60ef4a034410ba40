#include "models/libc/libc.h"

#include <algorithm>

namespace clverify::models::libc {

Model find_model(std::string_view name) {
  for (const auto table : {character_models, file_models, heap_models, math_models, option_models, print_models,
                           process_models, scan_models, sort_models, string_models, time_models}) {
    const std::span<const Entry> entries = table();
    const auto found = std::ranges::find(entries, name, &Entry::name);
    if (found != entries.end()) return found->model;
  }
  return find_math_function(name);
}

}  // namespace clverify::models::libc
