// Looks for a fault near the start of a kernel so long that its whole summary may never be finished.
#pragma once

#include <vector>

#include "checker/prover/prove.h"

namespace clverify::checker {

// Returns whether `judge` confirmed one. It sees only doubts that no inferred precondition could settle.
bool find_early_fault(semantics::Context& context, smt::Solver& solver, const semantics::Launch& launch,
                      const semantics::Grid& sizes, const Settings& settings, std::vector<smt::Term> facts,
                      const prover::Judge& judge);

}  // namespace clverify::checker
