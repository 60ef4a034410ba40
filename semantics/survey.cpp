#include "semantics/survey.h"

#include <algorithm>
#include <bit>

namespace clverify::semantics {
namespace {

smt::Range values_in_run(Context& context, const Run& run, uint64_t offset, uint64_t stride, ir::Scalar type) {
  const unsigned size = ir::size_of(type);
  if (run.holds == Run::Holds::Unset) return all_values(type);
  if (run.holds == Run::Holds::Unknown) {
    const std::optional<smt::Symbol> symbol = context.unknown(run.source).symbols[std::countr_zero(size)];
    const bool is_aligned = (offset + run.shift) % size == 0 && stride % size == 0;
    return symbol && is_aligned ? context.terms.info(*symbol).range : all_values(type);
  }
  if (run.pattern && stride % run.pattern->size() != 0) return all_values(type);
  const uint64_t bits = Contents(run).load(context, offset, size).value.bits;
  return {bits, bits};
}

}  // namespace

smt::Range all_values(ir::Scalar type) { return {0, ir::mask_of(ir::width_of(type))}; }

smt::Range hull_of(smt::Range a, smt::Range b) { return {std::min(a.low, b.low), std::max(a.high, b.high)}; }

smt::Range range_of(const Context& context, Value value, ir::Scalar type) {
  if (context.is_unset(value)) return all_values(type);
  return value.is_symbolic ? context.terms.range(value.term()) : smt::Range{value.bits, value.bits};
}

Survey survey(Context& context, const Contents& contents, Offsets offsets, ir::Scalar type, uint64_t patience) {
  const unsigned size = ir::size_of(type);
  Survey result{{UINT64_MAX, 0}};
  const auto read_one_by_one = [&](uint64_t from, uint64_t end) {
    for (uint64_t at = from; at < end && at <= offsets.last; at += offsets.stride, --patience) {
      // The range of floats says something only if they are all the same.
      if (patience == 0 || (ir::is_float(type) && result.values.low < result.values.high)) {
        result.values = {0, ir::mask_of(size * 8)};
        return;
      }
      const Value value = contents.load(context, at, size).value;
      if (!result.unset && context.is_unset(value)) result.unset = {at, at + size};
      result.values = hull_of(result.values, range_of(context, value, type));
    }
  };
  const auto first_from = [&](uint64_t at) {
    return offsets.first + (at - offsets.first + offsets.stride - 1) / offsets.stride * offsets.stride;
  };
  contents.for_each_stretch({offsets.first, offsets.last + size}, [&](ByteRange stretch, const Run* run) {
    uint64_t at = first_from(stretch.begin);
    if (run != nullptr && at + size <= stretch.end) {
      if (!result.unset && run->holds == Run::Holds::Unset) result.unset = stretch;
      result.values = hull_of(result.values, values_in_run(context, *run, at, offsets.stride, type));
      at = first_from(stretch.end - size + 1);
    }
    read_one_by_one(at, stretch.end);
  });
  return result;
}

bool has_run(const Contents& contents, ByteRange range, Run::Holds what) {
  bool is_found = false;
  contents.for_each_stretch(range, [&](ByteRange /*stretch*/, const Run* run) {
    is_found = is_found || (run != nullptr && run->holds == what);
  });
  return is_found;
}

}  // namespace clverify::semantics
