// Summarises only the first blocks of a kernel, to look for faults there. Such a summary proves nothing.
#pragma once

#include <cstddef>

#include "checker/summary/summarise.h"

namespace clverify::checker::summary {

size_t count_instructions(const ir::Function& kernel);

// Covers about `length` instructions, and every `__requires` line. A loop that ends later runs for one iteration.
// Throws as `summarise` does.
SummarisedLaunch summarise_opening(semantics::Context& context, smt::Solver& solver, const semantics::Launch& launch,
                                   const semantics::Grid& sizes, const Options& options, size_t length);

}  // namespace clverify::checker::summary
