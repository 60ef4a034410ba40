// What a host that ends normally has left behind.
#pragma once

#include "models/opencl/state.h"

namespace clverify::models::opencl {

// Commands that wait for a user event which nobody can complete any more.
void report_held_commands(const State& state, Call& call);

// One finding for each place that creates objects which are never released.
void report_leaks(const State& state, Call& call);

}  // namespace clverify::models::opencl
