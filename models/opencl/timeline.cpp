// Commands are dealt into chains as they run: a command extends any chain whose last command happens before it. An
// in-order queue so needs one chain however long it grows, and clocks are only as wide as the host's concurrency.
// A command that the host has waited for is retired: it precedes every later command, so no clock needs to hold it.
#include "models/opencl/timeline.h"

#include <algorithm>

namespace clverify::models::opencl {
namespace {

template <class Stamps>
auto position_of_chain(Stamps& stamps, uint32_t chain) {
  return std::partition_point(stamps.begin(), stamps.end(), [&](Stamp stamp) { return stamp.chain < chain; });
}

}  // namespace

bool Clock::contains(Stamp stamp) const {
  const auto last = position_of_chain(stamps_, stamp.chain);
  return last != stamps_.end() && last->chain == stamp.chain && last->count >= stamp.count;
}

void Clock::add(Stamp stamp) {
  const auto last = position_of_chain(stamps_, stamp.chain);
  if (last != stamps_.end() && last->chain == stamp.chain) {
    last->count = std::max(last->count, stamp.count);
  } else {
    stamps_.insert(last, stamp);
  }
}

void Clock::add(const Clock& other) {
  for (const Stamp stamp : other.stamps_) add(stamp);
}

Stamp Timeline::advance(Clock& clock) {
  drop_retired(clock);
  for (const Stamp stamp : clock.stamps_) {
    if (stamp.count == chains_[stamp.chain].length) return extend(stamp.chain, clock);
  }
  return branch_off(clock);
}

Stamp Timeline::branch_off(Clock& clock) {
  if (idle_chains_.empty()) {
    chains_.emplace_back();
    return extend(static_cast<uint32_t>(chains_.size() - 1), clock);
  }
  const uint32_t chain = idle_chains_.back();
  idle_chains_.pop_back();
  return extend(chain, clock);
}

Stamp Timeline::extend(uint32_t chain, Clock& clock) {
  const Stamp stamp{chain, ++chains_[chain].length};
  clock.add(stamp);
  return stamp;
}

void Timeline::retire(const Clock& clock) {
  for (const Stamp stamp : clock.stamps_) {
    if (is_retired(stamp)) continue;
    Chain& chain = chains_[stamp.chain];
    chain.retired = stamp.count;
    if (chain.retired == chain.length) idle_chains_.push_back(stamp.chain);
  }
}

bool Timeline::is_retired(const Clock& clock) const { return precedes(clock, Clock()); }

bool Timeline::precedes(const Clock& earlier, const Clock& later) const {
  return std::all_of(earlier.stamps_.begin(), earlier.stamps_.end(),
                     [&](Stamp stamp) { return precedes(stamp, later); });
}

void Timeline::drop_retired(Clock& clock) const {
  auto& stamps = clock.stamps_;
  stamps.erase(std::remove_if(stamps.begin(), stamps.end(), [&](Stamp stamp) { return is_retired(stamp); }),
               stamps.end());
}

}  // namespace clverify::models::opencl
