// The moment by which work must stop.
#pragma once

#include <algorithm>
#include <chrono>

#include "support/error.h"

namespace clverify {

class Deadline {
 public:
  using Clock = std::chrono::steady_clock;

  Deadline() = default;  // never
  static Deadline after(std::chrono::duration<double> budget) {
    return Deadline(Clock::now() + std::chrono::duration_cast<Clock::duration>(budget));
  }

  bool passed() const { return Clock::now() >= end_; }
  std::chrono::duration<double> remaining() const { return std::max(end_ - Clock::now(), Clock::duration::zero()); }

  // Throws OutOfTime once the deadline has passed.
  void enforce() const {
    if (passed()) throw OutOfTime();
  }

 private:
  explicit Deadline(Clock::time_point end) : end_(end) {}

  Clock::time_point end_ = Clock::time_point::max();
};

}  // namespace clverify
