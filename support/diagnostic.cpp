#include "support/diagnostic.h"

#include <algorithm>
#include <array>

namespace clverify {
namespace {

constexpr std::array<std::string_view, kKindCount> kKindNames = {"data-race",
                                                                 "barrier-divergence",
                                                                 "deadlock",
                                                                 "out-of-bounds",
                                                                 "uninitialized",
                                                                 "division-by-zero",
                                                                 "assertion",
                                                                 "host-race",
                                                                 "api-misuse",
                                                                 "type-mismatch",
                                                                 "benign-race",
                                                                 "lost-write",
                                                                 "progress-assumption",
                                                                 "leak"};

}  // namespace

std::string_view name_of(Kind kind) { return kKindNames[static_cast<size_t>(kind)]; }

std::optional<Kind> kind_named(std::string_view name) {
  const auto* found = std::find(kKindNames.begin(), kKindNames.end(), name);
  if (found == kKindNames.end()) return std::nullopt;
  return static_cast<Kind>(found - kKindNames.begin());
}

}  // namespace clverify
