// The rungs that ask Z3. Their models may rest on float operations giving values that they never do.
#pragma once

#include "smt/circuit.h"
#include "smt/integer/translation.h"
#include "smt/z3/session.h"

namespace clverify::smt {

Answer ask_z3_about_integers(Z3Session& z3, Translation& translation, uint32_t resources);
Answer ask_z3_about_bits(Z3Session& z3, const Terms& terms, Circuit& circuit, uint32_t resources);

}  // namespace clverify::smt
