// Covers a large launch whose indices are known, but not the data that it moves.
#pragma once

#include <optional>

#include "checker/explorer/explorer.h"

namespace clverify::checker {

// As `explore`, with no resulting memory and no findings. Nullopt if only `explore` can tell.
std::optional<Exploration> explore_without_payload(semantics::Context& context, const semantics::Launch& launch,
                                                   const Settings& settings, int64_t fuel);

}  // namespace clverify::checker
