// Values that are known before the program runs: numbers, and addresses of globals and functions.
#pragma once

#include <optional>

#include "frontend/lower/initializers.h"

namespace clverify::frontend {

// Gives the global its first contents. False, leaving it as it was, if some value is not a constant.
bool evaluate_statically(Unit& unit, const Initializer& initializer, ir::Global& global);

// The number at `address`, if that lies in a constant global whose initialiser gave it.
std::optional<uint64_t> constant_at(Unit& unit, ir::ValueId address, ir::Scalar type);

}  // namespace clverify::frontend
