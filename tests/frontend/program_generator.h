// Random functions in C or OpenCL C, each of which hashes what it computes.
#pragma once

#include <string>

#include "tests/frontend/dice.h"

namespace clverify::frontend {

// What the generated functions need before them.
std::string generated_prelude(bool is_opencl);

// Defines `ulong fNUMBER(GLOBAL long* memory)`, which reads and writes eight numbers there, and what it calls.
std::string generated_function(Dice& dice, bool is_opencl, size_t number);

}  // namespace clverify::frontend
