// Which bytes the accesses of a summary cover, over all their iterations and work-items.
#pragma once

#include <span>
#include <vector>

#include "checker/summary/summary.h"
#include "smt/solver.h"

namespace clverify::checker::summary {

// Both are offsets in the access's own object. `facts` hold throughout.
struct Extents {
  smt::Terms& terms;
  smt::Solver& solver;
  const Summary& summary;
  std::span<const smt::Term> facts;
  std::span<const smt::Term> ids = {};  // variables that take every value of their range

  // No byte outside is touched. It is cut to the object.
  semantics::ByteRange may_touch(const Access& access) const;

  // Sorted and disjoint. Each byte in them is touched by one of these accesses of one object, whatever the inputs.
  std::vector<semantics::ByteRange> surely_touch(std::span<const Access* const> accesses) const;
};

}  // namespace clverify::checker::summary
