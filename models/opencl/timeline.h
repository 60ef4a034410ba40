// Happens-before among the commands that have run, as vector clocks.
#pragma once

#include <boost/container/small_vector.hpp>
#include <cstdint>
#include <vector>

namespace clverify::models::opencl {

// One command: the `count`th of a chain of commands that each happen before the next.
struct Stamp {
  uint32_t chain = 0;
  uint64_t count = 0;

  bool operator==(const Stamp&) const = default;
};

// A set of commands that holds all that happens before any of them: the last of each chain. Retired commands may be
// left out.
class Clock {
 public:
  bool contains(Stamp stamp) const;
  void add(Stamp stamp);
  void add(const Clock& other);

 private:
  friend class Timeline;

  boost::container::small_vector<Stamp, 1> stamps_;  // sorted by chain
};

class Timeline {
 public:
  // Stamps a command that runs after those of `clock`, and adds it to them.
  Stamp advance(Clock& clock);

  // The same on a chain of its own, for what no later command is likely to follow.
  Stamp branch_off(Clock& clock);

  // The host has waited for these commands, so they happen before all that it does or enqueues from now on.
  void retire(const Clock& clock);

  bool is_retired(Stamp stamp) const { return stamp.count <= chains_[stamp.chain].retired; }
  bool is_retired(const Clock& clock) const;
  bool precedes(Stamp stamp, const Clock& clock) const { return is_retired(stamp) || clock.contains(stamp); }
  bool precedes(const Clock& earlier, const Clock& later) const;
  Stamp first_pending(uint32_t chain) const { return {chain, chains_[chain].retired + 1}; }
  void drop_retired(Clock& clock) const;

 private:
  struct Chain {
    uint64_t length = 0;
    uint64_t retired = 0;
  };

  Stamp extend(uint32_t chain, Clock& clock);

  std::vector<Chain> chains_;
  std::vector<uint32_t> idle_chains_;  // whose commands are all retired
};

}  // namespace clverify::models::opencl
