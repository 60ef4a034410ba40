// Which loops may wait for another process. All others are taken to end.
#pragma once

#include <vector>

#include "checker/explorer/dependence.h"

namespace clverify::checker {

struct WaitLoop {
  uint32_t loop = ir::kNone;  // none for the cycles of an irreducible function
  std::vector<ir::ValueId> exits;
  std::vector<ir::ValueId> polls;  // the reads of shared memory that its exits depend on
};

std::vector<WaitLoop> find_wait_loops(const Dependence& dependence);

}  // namespace clverify::checker
