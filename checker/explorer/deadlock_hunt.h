// Looks for a deadlock of a concrete launch of any size, along one schedule.
#pragma once

#include "checker/explorer/kernel_machine.h"
#include "checker/explorer/schedule.h"

namespace clverify::checker {

struct Hunt {
  enum class Order : uint8_t { Ascending, Descending, FromBothEnds };
  uint64_t together = 1;             // groups that start at once, and take turns step by step
  Order order = Order::Ascending;    // in which groups start
  uint64_t max_groups = UINT64_MAX;  // that may finish before it gives up
  int64_t fuel_to_finish = 0;        // granted once some groups are stuck, to run the others that the model promises
};

// `start` holds the groups that have been started so far, in that order.
std::optional<Deadlock> hunt_deadlock(KernelMachine& machine, World start, const Fairness& fairness, Hunt& hunt);

}  // namespace clverify::checker
