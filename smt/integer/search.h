// Our own decision procedure for translated terms.
#pragma once

#include "smt/integer/translation.h"
#include "smt/solver.h"

namespace clverify::smt {

// What to do about products first: reason about them, which refutes, or give their factors values, which finds models.
enum class Strategy : uint8_t { Reason, Guess };

// A model may rest on float operations giving values that they never do. Throws TooHard.
Answer search_cases(Translation& translation, Strategy strategy);

}  // namespace clverify::smt
