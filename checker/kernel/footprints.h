// What a launch reads and writes, from its summaries.
#pragma once

#include "checker/prover/prove.h"

namespace clverify::checker {

// Without a summary, every object that the kernel is handed may be read and written anywhere.
std::vector<semantics::Footprint> footprints_of(smt::Solver& solver, const semantics::Launch& launch,
                                                const prover::Proof& proof);

}  // namespace clverify::checker
