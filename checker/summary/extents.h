// Which bytes an access covers, over all its iterations and work-items.
#pragma once

#include "checker/summary/symbolic_launch.h"
#include "smt/solver.h"

namespace clverify::checker::summary {

// In the access's root object.
struct Extent {
  semantics::ByteRange bytes;  // no byte outside is touched
  bool is_sure = false;        // each byte inside is, whatever the inputs
};

// Of `size` bytes from the access's address on.
Extent extent_of(const SymbolicLaunch& launch, const Summary& summary, smt::Solver& solver, const Access& access,
                 smt::Term size);

}  // namespace clverify::checker::summary
