// Lazy contents: bytes that have definite values, which were not computed.
#pragma once

#include <optional>
#include <span>

#include "checker/host/machine.h"

namespace clverify::checker::host {

smt::Range range_of(const semantics::Context& context, Value value, ir::Scalar type);
smt::Range all_values(ir::Scalar type);
smt::Range hull_of(smt::Range a, smt::Range b);

// A value in that range which no witness may choose.
Value some_value(semantics::Context& context, std::string name, ir::Scalar type, smt::Range range);

// The offsets `first`, `first + stride`, ... up to `last`.
struct Offsets {
  uint64_t first = 0;
  uint64_t last = 0;
  uint64_t stride = 1;

  uint64_t count() const { return (last - first) / stride + 1; }
};

// What the scalars at some offsets may be.
struct Survey {
  smt::Range values;
  std::optional<ByteRange> unset;  // the first such bytes
};

// Reads at most `patience` scalars one by one; beyond that, they may be anything.
Survey survey(semantics::Context& context, const semantics::Contents& contents, Offsets offsets, ir::Scalar type,
              uint64_t patience);

bool has_unset_run(const semantics::Contents& contents, ByteRange range);

// Bytes that hold scalars of that type and range, or anything if the type is Void.
semantics::Run lazy_run(semantics::Context& context, const std::string& name, ir::Scalar type = ir::Scalar::Void,
                        smt::Range values = {});

// Gives memory contents that stand for the result of making these writes in any order.
// Returns whether it thereby takes bytes to be set that may not be.
bool apply_lazily(semantics::Context& context, semantics::Memory& memory, std::span<const Write> writes);

// Folds each repeat that leaves no gap into the size.
void close_gaps(Write& write);

}  // namespace clverify::checker::host
