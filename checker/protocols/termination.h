// Proves that every wait of a kernel ends, at any launch size.
#pragma once

#include <optional>

#include "checker/outcome/outcome.h"
#include "checker/outcome/settings.h"
#include "checker/protocols/history.h"

namespace clverify::checker::protocols {

struct Termination {
  std::vector<Precondition> preconditions;
  bool needs_other_groups = false;  // to keep running, which OpenCL does not promise
};

// The summary must be one whose barriers do not diverge, and whose atomics race with nothing.
std::optional<Termination> prove_termination(smt::Solver& solver, const summary::SummarisedLaunch& subject,
                                             const Settings& settings);

}  // namespace clverify::checker::protocols
