// From what the prover doubts to a concrete run that shows it.
#pragma once

#include <span>

#include "checker/explorer/explorer.h"
#include "checker/prover/prove.h"

namespace clverify::checker {

// Picks a small launch and inputs for which the doubt and `wanted` hold, and runs them.
Confirmation confirm_doubt(smt::Solver& solver, const prover::Doubt& doubt, const Settings& settings,
                           std::span<const smt::Term> wanted = {});

}  // namespace clverify::checker
