// A value for some of the bytes of an object, kept as disjoint ranges.
#pragma once

#include <algorithm>
#include <iterator>
#include <map>

#include "semantics/contents.h"

namespace clverify::models::opencl {

template <class T>
class RangeMap {
 public:
  using ByteRange = semantics::ByteRange;

  bool operator==(const RangeMap&) const = default;
  bool empty() const { return entries_.empty(); }

  void assign(ByteRange range, const T& value) {
    if (range.size() == 0) return;
    // Launches in a loop repeat one range, and host loops extend one.
    if (const auto same = entries_.find(range.begin); same != entries_.end() && same->second.end == range.end) {
      same->second.value = value;
      return;
    }
    erase(range);
    const auto next = entries_.lower_bound(range.begin);
    if (next != entries_.begin()) {
      Entry& previous = std::prev(next)->second;
      if (previous.end == range.begin && previous.value == value) {
        previous.end = range.end;
        return;
      }
    }
    entries_.emplace_hint(next, range.begin, Entry{range.end, value});
  }

  void erase(ByteRange range) {
    if (range.size() == 0) return;
    split_at(range.begin);
    split_at(range.end);
    entries_.erase(entries_.lower_bound(range.begin), entries_.lower_bound(range.end));
  }

  // Calls `visit(overlap, value)` in order, until it returns true. Tells whether it did.
  template <class Visit>
  bool any_of(ByteRange range, Visit visit) const {
    auto entry = entries_.upper_bound(range.begin);
    if (entry != entries_.begin()) --entry;
    for (; entry != entries_.end() && entry->first < range.end; ++entry) {
      const ByteRange overlap{std::max(entry->first, range.begin), std::min(entry->second.end, range.end)};
      if (overlap.begin < overlap.end && visit(overlap, entry->second.value)) return true;
    }
    return false;
  }

  // The value of the first byte of `range` that has one.
  const T* find(ByteRange range) const {
    const T* found = nullptr;
    any_of(range, [&](ByteRange, const T& value) { return (found = &value) != nullptr; });
    return found;
  }

 private:
  struct Entry {
    uint64_t end = 0;
    T value;

    bool operator==(const Entry&) const = default;
  };

  void split_at(uint64_t offset) {
    const auto next = entries_.lower_bound(offset);
    if (next == entries_.begin()) return;
    Entry& previous = std::prev(next)->second;
    if (previous.end <= offset) return;
    entries_.emplace_hint(next, offset, previous);
    previous.end = offset;
  }

  std::map<uint64_t, Entry> entries_;  // by first byte
};

}  // namespace clverify::models::opencl
