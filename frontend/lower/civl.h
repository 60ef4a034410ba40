// CIVL's statements, in terms of ir::Op::Spawn and calls to the `$` library.
#pragma once

#include "frontend/lower/unit.h"

namespace clverify::frontend {

// `$atomic s` is `$atomic_begin(); s; $atomic_end();`, and `$when (c) s` has `while (!c) $blocked();` before `s`.
void lower_atomic_block(Unit& unit, const ast::Statement& statement);

// The body becomes a function, which takes the counter and the addresses of the variables that it uses. One process
// is spawned for each value, and then each is waited for.
void lower_parfor(Unit& unit, const ast::Statement& statement);

}  // namespace clverify::frontend
