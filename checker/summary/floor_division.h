// C has no division that rounds down, so index code spells it with a choice. The solver does far better without one.
#pragma once

#include <optional>

#include "smt/term.h"

namespace clverify::checker::summary {

// x < 0 ? -((-x + d - 1) / d) : x / d  ->  (x + m * d) / d - m, where m * d makes every x positive.
std::optional<smt::Term> as_floor_division(smt::Terms& terms, smt::Term condition, smt::Term then, smt::Term otherwise);

}  // namespace clverify::checker::summary
