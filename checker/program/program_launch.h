// How far one `$launch` of a .cvl program has come.
#pragma once

#include <memory>
#include <set>
#include <vector>

#include "checker/explorer/dependence.h"

namespace clverify::checker {

// The `$proc` of a work-item is this, plus the number of work-items that were spawned before it.
inline constexpr uint64_t kFirstWorkItem = uint64_t{1} << 32;

inline constexpr uint64_t kMaxSpawnedWorkItems = uint64_t{1} << 24;  // in one launch

struct LaunchProgress {
  semantics::NdRange range;
  uint64_t first = kFirstWorkItem;  // its first `$proc`
  uint64_t size = 0;
  uint64_t spawned = 0;
  uint64_t awaited = 0;  // in the order of their spawning
  bool is_decided = false;

  // From the first spawn on.
  const ir::Function* function = nullptr;
  std::vector<semantics::Value> arguments;
  std::shared_ptr<const semantics::Launch> launch;
  std::shared_ptr<const Dependence> dependence;
  Regions touched = 0;
  Regions written = 0;
  std::set<semantics::ObjectId> in_reach;      // of the work-items, by name or through pointers in memory
  std::set<semantics::ObjectId> kept_by_main;  // which the work-items therefore cannot see

  std::set<semantics::ObjectId> not_computed;  // what this launch, or an earlier one, has left in these objects

  bool is_spawning() const { return spawned < size; }
  bool is_over() const { return awaited == size; }
};

}  // namespace clverify::checker
