// Lazy contents: bytes that have definite values, which were not computed.
#pragma once

#include <span>

#include "checker/host/kernel_results.h"
#include "checker/host/machine.h"
#include "semantics/survey.h"

namespace clverify::checker::host {

using semantics::all_values;
using semantics::hull_of;
using semantics::Offsets;
using semantics::Survey;

inline bool has_unset_run(const semantics::Contents& contents, ByteRange range) {
  return has_run(contents, range, semantics::Run::Holds::Unset);
}

// A value in that range which no witness may choose.
Value some_value(semantics::Context& context, std::string name, ir::Scalar type, smt::Range range);

// Bytes that hold scalars of that type and range, or anything if the type is Void.
semantics::Run lazy_run(semantics::Context& context, const std::string& name, ir::Scalar type = ir::Scalar::Void,
                        smt::Range values = {});

// Gives memory contents that stand for the result of making these writes in any order.
// Returns whether it thereby takes bytes to be set that may not be.
bool apply_lazily(semantics::Context& context, KernelResults& results, semantics::Memory& memory,
                  std::span<const Write> writes);

// Whether the writes, all to one object, leave no byte of the region out.
bool surely_covers(std::span<const Write> writes, ByteRange region);

// Folds each repeat that leaves no gap into the size.
void close_gaps(Write& write);

}  // namespace clverify::checker::host
