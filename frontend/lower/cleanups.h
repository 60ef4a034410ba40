// Leaving scopes: ending `$atomic` blocks, and destroying C++ strings so that a pointer into one is seen to dangle.
#pragma once

#include <span>

#include "frontend/lower/unit.h"

namespace clverify::frontend {

// Emits those of `from` that are not in `to`, the last first. Throws InputError if `to` has more.
void emit_cleanups(Unit& unit, std::span<const Cleanup> from, std::span<const Cleanup> to, SourceRange range);

// Emits and forgets the cleanups after the first `count`.
void close_cleanups(Unit& unit, size_t count, SourceRange range);

// At the end of a statement. One that was made only on some paths is left alone.
void destroy_temporaries(Unit& unit, SourceRange range);

}  // namespace clverify::frontend
