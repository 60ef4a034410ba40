// The states that a search has seen, and whether a run can stay among them for ever.
#pragma once

#include <optional>
#include <vector>

#include "checker/checks/happens_before.h"
#include "checker/outcome/settings.h"

namespace clverify::checker {

// Who is sure to keep running.
struct Fairness {
  Progress model = Progress::Fair;
  uint64_t resident_groups = 1;
  uint64_t group_count = 1;  // of the launch, whose first groups the search runs
};

struct StateGraph {
  struct Node {
    Digest fingerprint = 0;       // of the world, clocks aside
    uint64_t started_groups = 0;  // that the search has spawned
    std::vector<Agent> enabled;   // the units that can step, in order
    std::vector<uint64_t> live;   // groups, in order
    std::vector<uint64_t> moved;  // the live groups that have taken a step which others could notice
    uint64_t moved_below = 0;     // all groups that have ever moved have lower ids
  };

  struct Edge {
    uint32_t from = 0;
    uint32_t to = 0;
    semantics::ProcessId mover;
    Agent unit = 0;
    bool makes_headway = false;      // no run is stuck that takes it again and again
    bool stands_for_others = false;  // symmetric steps of other units were left out
  };

  // The way from node 0 to a set of states that the model allows a run never to leave, and then steps within that
  // set, by everyone who takes part.
  struct Lasso {
    std::vector<Edge> stem;
    std::vector<Edge> loop;
  };

  std::optional<Lasso> find_endless_run(const Fairness& fairness) const;
  std::vector<Edge> shortest_path(uint32_t to) const;

  // Whether the steps that symmetry left out could be needed for a fair cycle.
  bool symmetry_hides_cycles() const;

  std::vector<Node> nodes;
  std::vector<Edge> edges;
};

}  // namespace clverify::checker
