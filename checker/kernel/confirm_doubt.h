// From what the prover doubts to a concrete run that shows it.
#pragma once

#include "checker/explorer/explorer.h"
#include "checker/prover/prove.h"

namespace clverify::checker {

// Picks a small launch and inputs for which the doubt holds, and runs them.
Confirmation confirm_doubt(smt::Solver& solver, const prover::Doubt& doubt, const Settings& settings, int64_t fuel);

}  // namespace clverify::checker
