// Range invariants for the carried values that have no closed form.
#pragma once

#include "checker/summary/recurrences.h"
#include "smt/solver.h"

namespace clverify::checker::summary {

// Conditions on the solution's values that hold whenever the header is reached. `known` holds there already, and
// `known_at_latch` is in terms of the placeholders.
std::vector<smt::Term> infer_invariants(smt::Solver& solver, const Recurrences& loop,
                                        const Recurrences::Solution& solution, smt::Term iteration,
                                        std::span<const smt::Term> known, std::span<const smt::Term> known_at_latch);

}  // namespace clverify::checker::summary
