// The limit on one rung's work. It is counted, not timed, so that answers do not depend on the machine.
#pragma once

#include <cstdint>
#include <exception>

#include "support/deadline.h"

namespace clverify::smt {

// A rung gives up: its work is spent, or a number has outgrown 128 bits.
struct TooHard : std::exception {};

class Work {
 public:
  Work(int64_t units, Deadline deadline) : left_(units), deadline_(deadline) {}

  // A unit is about what it takes to look at one constraint. Throws TooHard or OutOfTime.
  void spend(int64_t units = 1) {
    const int64_t before = left_;
    left_ -= units;
    if (left_ < 0) throw TooHard();
    if (before / kUnitsBetweenClockChecks != left_ / kUnitsBetweenClockChecks) deadline_.enforce();
  }
  void renew(int64_t units) { left_ = units; }
  bool is_spent() const { return left_ < 0; }

 private:
  static constexpr int64_t kUnitsBetweenClockChecks = 4096;

  int64_t left_;
  Deadline deadline_;
};

}  // namespace clverify::smt
