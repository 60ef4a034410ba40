// Explains a deadlock: who waits where for what, who holds it, why the holder cannot run, and the usual cure.
#pragma once

#include "checker/explorer/kernel_machine.h"
#include "checker/explorer/search.h"

namespace clverify::checker {

// The deadlock comes from a concrete run of this machine. The finding has no launch yet.
Finding describe_deadlock(const KernelMachine& machine, const Deadlock& deadlock, const Settings& settings);

// Adds the steps that lead there to the witness, and the first few as notes.
void add_schedule(Finding& finding, const Machine& machine, const semantics::Memory& names, const Deadlock& deadlock);

std::string_view name_of(Progress model);

}  // namespace clverify::checker
