// Rungs that only evaluate the conjuncts, which are the circuit's roots. Float operations are IEEE here.
#pragma once

#include <optional>

#include "smt/circuit.h"
#include "smt/solver.h"

namespace clverify::smt {

// Changes `start` one value at a time, to the numbers that programs care about. It evaluates about `steps` gates.
std::optional<Model> guess_model(const Terms& terms, Circuit& circuit, const Model& start, int64_t steps);

// Tries every value of every symbol, unless that takes more than `steps`.
Answer enumerate_models(const Terms& terms, Circuit& circuit, int64_t steps, Deadline deadline);

}  // namespace clverify::smt
