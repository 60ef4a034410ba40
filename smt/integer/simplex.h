// Rational solutions of a linear system.
#pragma once

#include <variant>
#include <vector>

#include "smt/integer/system.h"

namespace clverify::smt {

struct Coordinate {
  Variable variable = 0;
  Integer floor = 0;
  bool is_whole = true;
};

// The values of the variables in the rows, or why there are none. The system is simplified. Throws TooHard.
std::variant<std::vector<Coordinate>, Reasons> find_rational_point(const System& system);

}  // namespace clverify::smt
