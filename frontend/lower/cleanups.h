// Leaving scopes: ending `$atomic` blocks, and ending a host's variables and C++ strings, so that a pointer into one is
// seen to dangle.
#pragma once

#include <span>

#include "frontend/lower/unit.h"

namespace clverify::frontend {

// A host's variable that has just been declared lasts until its block ends.
void limit_to_block(Unit& unit, ir::ValueId variable, SourceRange range);

// Once a function is complete: nothing can see the end of a variable whose address goes nowhere.
void drop_unseen_scopes(ir::Function& function);

// Emits those of `from` that are not in `to`, the last first. Throws InputError if `to` has more than variables.
void emit_cleanups(Unit& unit, std::span<const Cleanup> from, std::span<const Cleanup> to, SourceRange range);

// Emits and forgets the cleanups after the first `count`.
void close_cleanups(Unit& unit, size_t count, SourceRange range);

// At the end of a statement. One that was made only on some paths is left alone.
void destroy_temporaries(Unit& unit, SourceRange range);

}  // namespace clverify::frontend
