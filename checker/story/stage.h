// Runs a few groups of a concrete launch one shared access at a time, in whatever order its caller wants to show.
// It decides nothing about the program: the verdict is already in.
#pragma once

#include <vector>

#include "checker/outcome/witness.h"
#include "semantics/processes.h"

namespace clverify::checker {

// Every step throws Unsupported if the run is too long, breaks an assumption, or needs a value that is not concrete.
class Stage {
 public:
  Stage(semantics::Context& context, semantics::Launch concrete);

  const semantics::Launch& launch() const { return launch_; }
  std::vector<semantics::Observer*>& observers() { return interpreter_.observers; }
  uint32_t member_of(const semantics::WorkItemId& work_item) const { return spawner_.member_of(work_item); }

  uint32_t start_group(semantics::Processes& processes, const semantics::Triple& group);  // returns its slot

  // Runs up to the next access of global or local memory. Null if the work-item waits or has finished instead.
  const ir::Instruction* advance(semantics::Processes& processes, semantics::ProcessId id);
  SourceRange last_return() const { return last_return_; }  // by which the latest work-item finished
  void perform_access(semantics::Processes& processes, semantics::ProcessId id);
  void run_until_it_waits(semantics::Processes& processes, semantics::ProcessId id);

  // Lets the group, or else its sub-groups, through the barrier or collective at which all wait. False if none can.
  bool meet(semantics::Processes& processes, uint32_t slot);

 private:
  bool meet(semantics::Processes& processes, uint32_t slot, semantics::Team team, ir::Scope scope);

  semantics::Launch launch_;
  semantics::Interpreter interpreter_;
  semantics::Spawner spawner_;
  int64_t fuel_;
  SourceRange last_return_;
};

// Compiles the witness's program again, and sets up its arguments and buffers.
semantics::Launch launch_of(semantics::Context& context, const WitnessLaunch& witness);

}  // namespace clverify::checker
