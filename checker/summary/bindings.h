// What facts say about single input symbols, in a form that every later term benefits from.
#pragma once

#include <span>
#include <vector>

#include "smt/term.h"

namespace clverify::checker::summary {

// Symbols, each with a constant, a term or a narrower symbol that can stand for it wherever the facts hold. Apply them
// in order. The facts may mention inputs only, and are still needed afterwards.
std::vector<std::pair<smt::Term, smt::Term>> find_bindings(smt::Terms& terms, std::span<const smt::Term> facts);

}  // namespace clverify::checker::summary
