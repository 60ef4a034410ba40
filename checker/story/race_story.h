// A race told twice, once with each of its two accesses first.
#pragma once

#include <optional>

#include "checker/outcome/outcome.h"

namespace clverify::checker {

// `has_open_contents` lets it choose other buffer contents, if the witness's hide the race's effect.
std::optional<Story> tell_race(semantics::Context& context, const semantics::Launch& launch, const Witness& witness,
                               bool has_open_contents);

}  // namespace clverify::checker
