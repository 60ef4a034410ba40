// Our own decision procedure for translated terms.
#pragma once

#include "smt/integer/translation.h"
#include "smt/solver.h"

namespace clverify::smt {

// A model may rest on float operations giving values that they never do. Throws TooHard.
Answer search_cases(Translation& translation);

}  // namespace clverify::smt
