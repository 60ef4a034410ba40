// The verdict on one launch: prove it, or confirm a fault by running it.
#pragma once

#include "checker/outcome/outcome.h"
#include "checker/outcome/settings.h"
#include "semantics/launch.h"

namespace clverify::checker {

struct LaunchResult {
  Outcome outcome;
  std::vector<semantics::Footprint> footprints;  // if they were asked for
  bool used_contents = false;        // the outcome holds only for these buffer contents, not for arbitrary ones
  bool needs_lazy_contents = false;  // it is undecided, and might not be if the host computed its buffers
};

// Throws InputError for assumptions that contradict the launch.
LaunchResult check_launch(semantics::Context& context, const semantics::Launch& launch, const Settings& settings,
                          bool wants_footprints = false);

// The prover alone, briefly, with footprints. Nothing is run or inferred, so what it cannot prove is undecided.
LaunchResult prove_launch(semantics::Context& context, const semantics::Launch& launch, const Settings& settings);

}  // namespace clverify::checker
