// The verdict on deadlock, where the protocol rules give one.
#pragma once

#include <optional>
#include <vector>

#include "checker/outcome/outcome.h"
#include "checker/outcome/settings.h"
#include "checker/prover/prove.h"

namespace clverify::checker::protocols {

// Nothing unless the rules prove that every wait ends. They never find a deadlock: that is the explorer's work.
// `facts` are the preconditions on `sizes` and arguments that the outcome already states, and `safety` is
// the proof from them. Another is made only if that one does not do.
std::optional<Outcome> prove_progress(semantics::Context& context, smt::Solver& solver, const semantics::Launch& launch,
                                      const semantics::Grid& sizes, const std::vector<smt::Term>& facts,
                                      const prover::Proof& safety, const Settings& settings);

}  // namespace clverify::checker::protocols
