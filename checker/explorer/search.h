// Every schedule and every input of a machine's program, depth first.
#pragma once

#include <functional>
#include <optional>

#include "checker/explorer/machine.h"
#include "checker/explorer/state_graph.h"

namespace clverify::checker {

// A world from which the run need never end, after one round of what it then repeats.
struct Deadlock {
  World world;
  size_t repeats_from = 0;                     // in the trail
  std::vector<semantics::ProcessId> spinners;  // who steps in that round
  uint64_t unstarted_groups = 0;
};

// Told of a world in which the machine has made new findings. It returns whether to go on.
using FindingListener = std::function<bool(const World&)>;

struct SearchOptions {
  uint64_t groups = 1;                // the first so many of the launch
  bool runs_groups_apart = false;     // they cannot affect each other, so each starts when the last has ended
  std::function<void(World&)> start;  // spawns the first processes instead
  std::optional<Fairness> fairness;   // to look for deadlocks
  bool uses_symmetry = true;
  FindingListener on_findings;
};

struct SearchResult {
  bool is_complete = false;
  std::optional<Deadlock> deadlock;
  std::optional<semantics::Memory> memory;  // at the end, if there is just one way to get there
  uint64_t executions = 0;                  // that reached the end
  uint64_t states = 0;
};

SearchResult search(Machine& machine, const SearchOptions& options);

}  // namespace clverify::checker
