// What is known of many values in memory at once. A run costs no more than one value.
#pragma once

#include <optional>

#include "semantics/contents.h"

namespace clverify::semantics {

smt::Range range_of(const Context& context, Value value, ir::Scalar type);
smt::Range all_values(ir::Scalar type);
smt::Range hull_of(smt::Range a, smt::Range b);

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
Survey survey(Context& context, const Contents& contents, Offsets offsets, ir::Scalar type, uint64_t patience);

bool has_run(const Contents& contents, ByteRange range, Run::Holds what);

}  // namespace clverify::semantics
