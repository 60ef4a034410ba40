// A run on chosen inputs, which is the only source of findings about a launch.
#pragma once

#include <vector>

#include "checker/explorer/schedule.h"
#include "checker/explorer/witnesses.h"

namespace clverify::checker {

// The finding that a run is after. Without lines, any of that kind.
struct Goal {
  Kind kind = Kind::DataRace;
  std::vector<uint32_t> lines;
  std::vector<semantics::WorkItemId> work_items;  // that are expected to take part
};

class ConcreteRun {
 public:
  ConcreteRun(semantics::Context& context, const ConcreteLaunch& concrete, const Plan& plan, Rules rules, Goal goal,
              int64_t fuel);

  // Each of these runs once, and stops soon after the goal or another error is seen.
  Schedule::End run_together(const std::function<void(World&)>& start, unsigned burst);
  void run_whole_launch(bool is_reversed);
  void search_schedules(SearchOptions options);

  // With their witnesses. Same-value races are left out unless they were the goal: other inputs might make them differ.
  std::vector<Finding> take_findings();

  KernelMachine machine;

 private:
  bool collect(const World& world);

  semantics::Context& context_;
  const ConcreteLaunch& concrete_;
  Goal goal_;
  std::vector<Finding> findings_;
};

}  // namespace clverify::checker
