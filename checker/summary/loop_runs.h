// What probing, unrolling and summarising a loop have in common.
#pragma once

#include <algorithm>

#include "checker/summary/executor.h"

namespace clverify::checker::summary {

struct Executor::Checkpoint {
  explicit Checkpoint(const Executor& executor)
      : actions(executor.summary_.actions.size()),
        facts(executor.summary_.facts.size()),
        loops(executor.summary_.loops.size()),
        epochs(executor.summary_.epochs.size()),
        changes(executor.log_.changes().size()),
        reads(executor.reads_.size()) {}

  // The reads stay, since an enclosing probe must know of them.
  void restore(Executor& executor) const {
    executor.summary_.actions.resize(actions);
    executor.summary_.facts.resize(facts);
    executor.summary_.loops.resize(loops);
    executor.summary_.epochs.resize(epochs);
    executor.log_.truncate(changes);
  }

  size_t actions, facts, loops, epochs, changes, reads;
};

struct Executor::Iteration {
  Iteration(std::vector<Edge> edges, ir::BlockId header) : exits(std::move(edges)) {
    const auto back = std::find_if(exits.begin(), exits.end(), [&](const Edge& edge) { return edge.to == header; });
    if (back == exits.end()) return;
    latch = *back;
    exits.erase(back);
  }

  std::vector<Edge> exits;
  std::optional<Edge> latch;
};

// A run of a loop's body on placeholders. What it did stays in the summary until it is undone.
struct Executor::Probe {
  uint32_t loop = ir::kNone;
  Path entry;
  Checkpoint start;
  std::vector<std::pair<ir::ValueId, Symbolic>> firsts;  // of the header's phis
  LoopEffects effects;
  std::optional<Recurrences> recurrences;
  std::vector<Edge> exits;
  std::vector<smt::Term> known_at_latch;

  LoopId id() const { return static_cast<LoopId>(start.loops); }  // and that of the summary which replaces it
};

}  // namespace clverify::checker::summary
