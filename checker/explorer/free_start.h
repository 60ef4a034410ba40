// The precondition that locks, flags and counters start free, and the other things that a search takes for granted.
#pragma once

#include <string>
#include <vector>

#include "checker/explorer/kernel_machine.h"

namespace clverify::checker {

// One for each object in which the machine took words to start free.
std::vector<Precondition> free_start_preconditions(const KernelMachine& machine);

std::vector<std::string> assumptions_about_atomics(const Plan& plan);

}  // namespace clverify::checker
