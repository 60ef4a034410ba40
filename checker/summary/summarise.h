// Runs a kernel once, for one work-item with symbolic ids.
#pragma once

#include <memory>
#include <set>

#include "checker/summary/symbolic_launch.h"
#include "smt/solver.h"

namespace clverify::checker::summary {

// Each level does all that those before it do.
enum class Detail : uint8_t {
  Addresses,  // only what addresses, branches and checks depend on
  Values,     // every value; values pass through shared memory
  Thorough,   // the buffers' known contents, loop invariants, and more unrolling
};

struct Options {
  Detail detail = Detail::Addresses;
  std::vector<smt::Term> facts;             // on inputs, as if they were `__requires` lines
  std::set<semantics::ObjectId> untrusted;  // a load from one of these may give anything
};

struct SummarisedLaunch {
  std::unique_ptr<SymbolicLaunch> launch;  // with the kernel's `__requires` applied
  Summary summary;
  Options options;
};

// `sizes` come from open_grid. Throws Unsupported (irreducible control flow, a pointer to an unknown object, too much
// code) or OutOfTime.
SummarisedLaunch summarise(semantics::Context& context, smt::Solver& solver, const semantics::Launch& launch,
                           const semantics::Grid& sizes, const Options& options);

// Covers only about `length` instructions, and every `__requires` line, so it shows faults but proves nothing. A loop
// that ends later runs for one iteration.
SummarisedLaunch summarise_opening(semantics::Context& context, smt::Solver& solver, const semantics::Launch& launch,
                                   const semantics::Grid& sizes, const Options& options, size_t length);

}  // namespace clverify::checker::summary
