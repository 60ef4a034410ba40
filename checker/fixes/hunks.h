// A fix as changed lines, and those lines put into a file.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "checker/outcome/fix.h"

namespace clverify::checker {

// Both texts have LF line ends.
std::vector<Hunk> hunks_between(std::string_view before, std::string_view after);

// Keeps every other byte: a byte-order mark, line ends and encoding. The hunks are in order and do not overlap. None
// if the file no longer has the lines that they remove.
std::optional<std::string> apply_hunks(std::string_view bytes, const std::vector<Hunk>& hunks);

}  // namespace clverify::checker
