// What can be wrong with the bytes that a command has touched.
#pragma once

#include "models/opencl/state.h"

namespace clverify::models::opencl {

// Stamps the command, which follows those of `clock`, and reports races, bytes that it does not own, and lost writes.
void check_command(State& state, Call& call, const Command& command, Effects effects, Clock& clock);

void report_fault(Call& call, Fault fault);

}  // namespace clverify::models::opencl
