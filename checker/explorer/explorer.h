// Runs launches as processes: to confirm what the prover suspects, to compute results, or to cover every schedule.
#pragma once

#include <vector>

#include "checker/outcome/outcome.h"
#include "checker/outcome/settings.h"
#include "semantics/launch.h"
#include "smt/solver.h"

namespace clverify::checker {

// What a model of the solver would like a buffer to hold at the launch.
struct Wish {
  semantics::Location location;
  unsigned size = 0;
  uint64_t bits = 0;
};

// A possible fault, with a launch that might show it.
struct Candidate {
  Kind kind = Kind::DataRace;
  semantics::NdRange range;  // fixed
  smt::Model model;          // for the launch's symbolic arguments and contents
  std::vector<Wish> wishes;  // met where the contents are inputs, or terms over inputs; otherwise ignored
  std::vector<semantics::WorkItemId> work_items;  // one or two; with none, the first groups run
  std::vector<ir::ValueId> instructions;          // where each of them is expected to be at fault
  int64_t fuel = 150'000'000;                     // instructions for one run; all runs together get twice that
};

struct Confirmation {
  std::vector<Finding> findings;     // of any kind, all seen in a concrete run whose inputs meet every assumption
  bool needs_lazy_contents = false;  // it stopped at bytes that the host has not computed
  bool ran_out_of_fuel = false;
};

// In a concrete run, what an image of unknown size answers about itself.
inline constexpr uint64_t kUsualImageExtent = 1024;

// Runs only the work-items or groups involved.
Confirmation confirm(semantics::Context& context, const semantics::Launch& launch, const Candidate& candidate,
                     const Settings& settings);

struct Exploration {
  std::vector<Finding> findings;
  bool is_complete = false;      // every schedule and input was covered, so what it did not find is proved absent
  bool follows_all_data = true;  // otherwise `uninitialized` and `type-mismatch` were only searched for
  bool needs_lazy_contents = false;
  Label obstacle;  // why it is not complete
  std::vector<std::string> assumptions;
  std::vector<Precondition> preconditions;
  std::vector<semantics::Footprint> footprints;  // if it is complete
  std::optional<semantics::Memory> memory;       // after the launch, if every path and schedule leaves the same
  uint64_t executions = 0;
  uint64_t states = 0;
  uint64_t steps = 0;  // of the fuel, in the search that counted
};

// Every work-item of a fixed launch, every input and every schedule, within `fuel` instructions. Deadlock is left to
// `check_progress`. Throws InputError for assumptions that contradict the launch.
Exploration explore(semantics::Context& context, const semantics::Launch& launch, const Settings& settings,
                    int64_t fuel);

// Whether the kernel has a loop that may wait on shared memory. Without one, it cannot deadlock.
bool may_wait(const ir::Function& kernel);

// Deadlock and `progress-assumption`, for a kernel that may wait, at any launch size, fixed or open.
Outcome check_progress(semantics::Context& context, const semantics::Launch& launch, const Settings& settings);

}  // namespace clverify::checker
