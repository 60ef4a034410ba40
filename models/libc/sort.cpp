// `qsort` and `bsearch`, which call back into the host.
#include <algorithm>
#include <numeric>

#include "models/libc/libc.h"

namespace clverify::models::libc {
namespace {

// Nullopt if the answer depends on something unknown.
std::optional<int64_t> compare_with(Host& host, Value function, Value left, Value right) {
  const Value arguments[] = {left, right};
  const std::optional<Value> order = host.invoke(function, arguments);
  if (!order || order->is_symbolic) return std::nullopt;
  return ir::to_signed(order->bits, 32);
}

// It is stable, as glibc's is. A merge sort stays within its array even if the order is inconsistent.
std::optional<std::vector<uint64_t>> sorted_order(Host& host, Value array, uint64_t count, uint64_t size) {
  const Value function = host.pointer(3);
  bool is_known = true;
  const auto precedes = [&](uint64_t later, uint64_t earlier) {
    if (!is_known) return false;
    const std::optional<int64_t> order =
        compare_with(host, function, host.advance(array, earlier * size), host.advance(array, later * size));
    is_known = order.has_value();
    return order.value_or(0) > 0;
  };
  precedes(1, 0);
  std::vector<uint64_t> order(is_known ? count : 0);
  std::iota(order.begin(), order.end(), 0);
  std::vector<uint64_t> merged(order.size());
  for (uint64_t run = 1; run < count && is_known; run *= 2, order.swap(merged)) {
    const auto at = [&](uint64_t index) { return order.data() + std::min(index, count); };
    for (uint64_t start = 0; start < count; start += 2 * run) {
      std::merge(at(start), at(start + run), at(start + run), at(start + 2 * run), merged.data() + start, precedes);
    }
  }
  return is_known ? std::optional(std::move(order)) : std::nullopt;
}

Value model_qsort(Host& host) {
  const Value array = host.pointer(0);
  const uint64_t count = host.number(1);
  const uint64_t size = host.number(2);
  uint64_t bytes = 0;
  if (__builtin_mul_overflow(count, size, &bytes)) bytes = UINT64_MAX;
  if (count < 2 || size == 0 || !host.touch(array, bytes, true)) return {};
  const std::optional<std::vector<uint64_t>> order = sorted_order(host, array, count, size);
  if (!order) {
    host.assume("the function that `qsort` compares with only reads its two elements");
    host.may_read(array, Value::of(bytes));
    host.scramble(array, Value::of(bytes));
    return {};
  }
  const semantics::Location at = host.memory().locate(array);
  const semantics::Contents unsorted = host.memory()[at.object].contents;
  semantics::Contents& sorted = host.memory().edit(at.object).contents;
  for (uint64_t index = 0; index < count; ++index) {
    const uint64_t from = at.offset + (*order)[index] * size;
    sorted.copy_from(unsorted, {from, from + size}, at.offset + index * size);
  }
  return {};
}

Value model_bsearch(Host& host) {
  uint64_t low = 0;
  uint64_t high = host.number(2);
  while (low < high) {
    const uint64_t middle = low + (high - low) / 2;
    const Value element = host.advance(host.pointer(1), middle * host.number(3));
    const std::optional<int64_t> order = compare_with(host, host.pointer(4), host.pointer(0), element);
    if (!order) host.unsupported("`bsearch` compares values that are not known");
    if (*order == 0) return element;
    if (*order < 0) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return {};
}

constexpr Entry kSortModels[] = {{"qsort", model_qsort}, {"bsearch", model_bsearch}};

}  // namespace

std::span<const Entry> sort_models() { return kSortModels; }

}  // namespace clverify::models::libc
