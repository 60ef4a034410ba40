// Writes that overlap form one region. It gets a run whose values span those written, and also the old ones unless
// sure writes cover it. If that leaves one value, the run is a pattern and so is exact.
#include "checker/host/lazy.h"

#include <algorithm>
#include <bit>
#include <tuple>

namespace clverify::checker::host {
namespace {

using semantics::Run;

constexpr uint64_t kOldScalarsRead = 1 << 16;

smt::Range values_in_run(semantics::Context& context, const Run& run, uint64_t offset, uint64_t stride,
                         ir::Scalar type) {
  const unsigned size = ir::size_of(type);
  if (run.holds == Run::Holds::Unset) return all_values(type);
  if (run.holds == Run::Holds::Unknown) {
    const std::optional<smt::Symbol> symbol = context.unknown(run.source).symbols[std::countr_zero(size)];
    const bool is_aligned = (offset + run.shift) % size == 0 && stride % size == 0;
    return symbol && is_aligned ? context.terms.info(*symbol).range : all_values(type);
  }
  if (run.pattern && stride % run.pattern->size() != 0) return all_values(type);
  const uint64_t bits = semantics::Contents(run).load(context, offset, size).value.bits;
  return {bits, bits};
}

bool are_adjacent(const Write& left, const Write& right) {
  return left.repeats == right.repeats && left.offset.bits <= right.offset.bits &&
         right.offset.bits <= left.offset.bits + left.size;
}

// Neighbours that repeat alike, such as the fields of an array of structs, are joined until nothing changes.
bool surely_covers(std::span<const Write> writes, ByteRange region) {
  std::vector<Write> pieces;
  std::ranges::copy_if(writes, std::back_inserter(pieces),
                       [](const Write& write) { return write.is_sure && !write.offset.is_symbolic; });
  std::ranges::sort(pieces, {}, [](const Write& write) { return write.offset.bits; });
  for (size_t left = 0; left < pieces.size();) {
    Write& piece = pieces[left];
    const auto next = std::find_if(pieces.begin() + static_cast<ptrdiff_t>(left) + 1, pieces.end(),
                                   [&](const Write& right) { return are_adjacent(piece, right); });
    if (next == pieces.end()) {
      ++left;
      continue;
    }
    piece.size = std::max(piece.size, next->offset.bits + next->size - piece.offset.bits);
    close_gaps(piece);
    pieces.erase(next);
    left = 0;
  }
  return std::ranges::any_of(pieces, [&](const Write& piece) {
    return piece.repeats.empty() && piece.offset.bits <= region.begin && region.end <= piece.offset.bits + piece.size;
  });
}

bool apply_to_region(semantics::Context& context, semantics::Memory& memory, std::span<const Write> writes,
                     ByteRange region) {
  const semantics::Object& object = memory[writes.front().object];
  ir::Scalar type = writes.front().type;
  smt::Range values = writes.front().values;
  for (const Write& write : writes) {
    if (write.type != type || !write.is_aligned || type == ir::Scalar::Pointer) type = ir::Scalar::Void;
    values = hull_of(values, write.values);
  }
  const bool is_covered = surely_covers(writes, region);
  const bool blurs = !is_covered && has_unset_run(object.contents, region);
  if (type != ir::Scalar::Void && !is_covered && values.high - values.low < all_values(type).high) {
    const Offsets offsets{region.begin, region.end - ir::size_of(type), ir::size_of(type)};
    values = hull_of(values, survey(context, object.contents, offsets, type, kOldScalarsRead).values);
  }
  Run run = lazy_run(context, object.name, type, values);
  if (type != ir::Scalar::Void && is_covered) {
    run.tags = std::make_shared<const std::vector<semantics::Tag>>(1, semantics::Tag{type});
  }
  memory.fill(Value::pointer(writes.front().object, region.begin), region.size(), std::move(run));
  return blurs;
}

}  // namespace

smt::Range all_values(ir::Scalar type) { return {0, ir::mask_of(ir::width_of(type))}; }

smt::Range hull_of(smt::Range a, smt::Range b) { return {std::min(a.low, b.low), std::max(a.high, b.high)}; }

smt::Range range_of(const semantics::Context& context, Value value, ir::Scalar type) {
  if (context.is_unset(value)) return all_values(type);
  return value.is_symbolic ? context.terms.range(value.term()) : smt::Range{value.bits, value.bits};
}

Value some_value(semantics::Context& context, std::string name, ir::Scalar type, smt::Range range) {
  range.high = std::min(range.high, all_values(type).high);
  if (range.low == range.high) return Value::of(range.low);
  return context.value_of(context.terms.variable({std::move(name), ir::width_of(type), range}));
}

Survey survey(semantics::Context& context, const semantics::Contents& contents, Offsets offsets, ir::Scalar type,
              uint64_t patience) {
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

bool has_unset_run(const semantics::Contents& contents, ByteRange range) {
  bool is_found = false;
  contents.for_each_stretch(range, [&](ByteRange /*stretch*/, const Run* run) {
    is_found = is_found || (run != nullptr && run->holds == Run::Holds::Unset);
  });
  return is_found;
}

Run lazy_run(semantics::Context& context, const std::string& name, ir::Scalar type, smt::Range values) {
  const unsigned size = ir::size_of(type);
  if (type != ir::Scalar::Void && values.low == values.high) {
    if (values.low == 0) return Run::zeroes();
    return {.pattern = std::make_shared<const std::string>(reinterpret_cast<const char*>(&values.low), size)};
  }
  semantics::Unknown unknown{name};
  if (type != ir::Scalar::Void) {
    values.high = std::min(values.high, ir::mask_of(size * 8));
    unknown.symbols[std::countr_zero(size)] = context.terms.declare({name, size * 8, values});
  }
  return Run::unknown(context.add_unknown(std::move(unknown)));
}

void close_gaps(Write& write) {
  std::ranges::sort(write.repeats, {}, &Write::Repeat::stride);
  while (!write.repeats.empty() && write.repeats.front().stride <= write.size) {
    write.size += write.repeats.front().stride * (write.repeats.front().count - 1);
    write.repeats.erase(write.repeats.begin());
  }
}

bool apply_lazily(semantics::Context& context, semantics::Memory& memory, std::span<const Write> writes) {
  std::vector<Write> sorted;
  std::ranges::copy_if(writes, std::back_inserter(sorted),
                       [&](const Write& write) { return write.hull.size() != 0 && memory[write.object].is_live; });
  std::ranges::sort(sorted, {}, [](const Write& write) { return std::tuple(write.object, write.hull.begin); });
  bool blurs = false;
  for (auto first = sorted.begin(); first != sorted.end();) {
    ByteRange region = first->hull;
    auto next = first + 1;
    for (; next != sorted.end() && next->object == first->object && next->hull.begin < region.end; ++next) {
      region.end = std::max(region.end, next->hull.end);
    }
    blurs = apply_to_region(context, memory, {first, next}, region) || blurs;
    first = next;
  }
  return blurs;
}

}  // namespace clverify::checker::host
