// Splitting a question into parts that share no symbol, each of which can be answered and remembered alone.
#pragma once

#include <span>
#include <vector>

#include "smt/circuit.h"

namespace clverify::smt {

// The members of the conjunctions among `conjuncts`, each once, without those that are plainly true.
std::vector<Term> flatten_conjuncts(Terms& terms, std::span<const Term> conjuncts);

// The slice of the last conjunct is the first. Each keeps the order of its conjuncts.
std::vector<std::vector<Term>> independent_slices(const Terms& terms, const std::vector<Term>& conjuncts);

// Which conjuncts multiply symbols that have little to do with the last one, as `global id == group * size + local id`
// does when that is only about global ids. They make a question hard, and seldom decide it.
std::vector<bool> remote_products(const Terms& terms, const Circuit& circuit);

}  // namespace clverify::smt
