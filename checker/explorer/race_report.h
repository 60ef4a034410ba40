// A race or a divergence, in the user's own names.
#pragma once

#include "checker/checks/race_check.h"
#include "checker/outcome/outcome.h"

namespace clverify::checker {

// `access` is the later one. The actors' names, places and variables are given; what they touch is filled in here.
Finding describe_race(const Race& race, const semantics::Access& access, Actor earlier, Actor later,
                      ir::Language language);

// `other` has finished if `other_at` is null.
Finding describe_divergence(const ir::Instruction& waiting_at, Actor waiting, const ir::Instruction* other_at,
                            Actor other);

// Both stand at one collective, and differ in an argument that must be the same.
Finding describe_differing_arguments(const ir::Instruction& collective, Actor first, Actor second);

// Adds a label for each call through which an inlined instruction was reached.
void label_calls(Diagnostic& diagnostic, const ir::Function& function, const ir::Instruction& instruction);

}  // namespace clverify::checker
