// Splitting a question into parts that share no symbol, each of which can be answered and remembered alone.
#pragma once

#include <span>
#include <vector>

#include "smt/term.h"

namespace clverify::smt {

// The members of the conjunctions among `conjuncts`, each once, without those that are plainly true.
std::vector<Term> flatten_conjuncts(Terms& terms, std::span<const Term> conjuncts);

// The slice of the last conjunct is the first. Each keeps the order of its conjuncts.
std::vector<std::vector<Term>> independent_slices(const Terms& terms, const std::vector<Term>& conjuncts);

}  // namespace clverify::smt
