// A proof, in the words of a report.
#pragma once

#include "checker/prover/prove.h"

namespace clverify::checker {

// The checks, assumptions and obstacles that a proof leads to. Each doubt that is still open is an obstacle.
Outcome outcome_of(const semantics::Context& context, const semantics::Launch& launch, const Settings& settings,
                   const prover::Proof& proof);

}  // namespace clverify::checker
