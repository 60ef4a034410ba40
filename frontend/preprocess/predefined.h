// The macros that a compiler defines by itself.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "frontend/options.h"

namespace clverify::frontend {

// What `__COUNTER__` expands to, before the expander puts the next number in its place.
inline constexpr std::string_view kCounterValue = "__clverify_counter";

// What follows the name in the macro's `#define`: " 1", or "(x) x".
std::optional<std::string> predefined_macro(std::string_view name, Dialect dialect);

}  // namespace clverify::frontend
