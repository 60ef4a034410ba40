// A guess at how often a loop goes round.
#pragma once

#include <functional>
#include <optional>
#include <span>

#include "smt/term.h"

namespace clverify::checker::host {

// Gives the loop's variables their values in that iteration.
using AtIteration = std::function<smt::Substitution(uint64_t iteration)>;

// An iteration in which one of the conditions for going round is surely false; the first such, for ordinary loops.
std::optional<uint64_t> count_iterations(smt::Terms& terms, std::span<const smt::Term> conditions,
                                         const AtIteration& at_iteration);

}  // namespace clverify::checker::host
