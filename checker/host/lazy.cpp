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

bool are_adjacent(const Write& left, const Write& right) {
  return left.repeats == right.repeats && left.offset.bits <= right.offset.bits &&
         right.offset.bits <= left.offset.bits + left.size;
}

bool apply_to_region(semantics::Context& context, KernelResults& results, semantics::Memory& memory,
                     std::span<const Write> writes, ByteRange region) {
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
  const bool has_results =
      std::ranges::any_of(writes, &Write::is_result) || (!is_covered && results.are_in(object.contents, region));
  Run run = lazy_run(context, lazy_name(object.name, has_results), type, values);
  if (type != ir::Scalar::Void && is_covered) {
    run.tags = std::make_shared<const std::vector<semantics::Tag>>(1, semantics::Tag{type});
  }
  memory.fill(Value::pointer(writes.front().object, region.begin), region.size(), std::move(run));
  return blurs;
}

}  // namespace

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

Value some_value(semantics::Context& context, std::string name, ir::Scalar type, smt::Range range) {
  range.high = std::min(range.high, all_values(type).high);
  if (range.low == range.high) return Value::of(range.low);
  return context.value_of(context.terms.variable({std::move(name), ir::width_of(type), range}));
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

bool apply_lazily(semantics::Context& context, KernelResults& results, semantics::Memory& memory,
                  std::span<const Write> writes) {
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
    blurs = apply_to_region(context, results, memory, {first, next}, region) || blurs;
    first = next;
  }
  return blurs;
}

}  // namespace clverify::checker::host
