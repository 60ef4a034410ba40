// What a kernel's `__requires`, and its assumptions that no run can change, say about one launch.
#pragma once

#include <vector>

#include "checker/explorer/plan.h"

namespace clverify::checker {

struct Requirements {
  std::vector<smt::Term> facts;  // about what the launch leaves symbolic
  std::optional<Place> broken;   // where one is false whatever that is
  bool has_all = true;           // otherwise some work-items or paths were left out

  bool are_met() const { return facts.empty() && !broken && has_all; }
};

// Evaluates them for every work-item that they tell apart, or for the first `max_work_items` of those.
Requirements evaluate_requirements(semantics::Context& context, const semantics::Launch& fixed, const Plan& plan,
                                   uint64_t max_work_items);

}  // namespace clverify::checker
