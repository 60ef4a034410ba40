// Prepares the preprocessor's tokens for the grammar.
#pragma once

#include <vector>

#include "frontend/preprocess/token.h"

namespace clverify::frontend {

// Drops what has no meaning for us, and gives one simple form to what C allows almost anywhere. Works in place.
void tidy(std::vector<Token>& tokens, Names& names, Dialect dialect);

// Reduces C-style C++ to what the grammar reads: no `std::`, `using` or `extern "C"`. Throws Unsupported for the rest.
void reduce_cpp(std::vector<Token>& tokens, Names& names);

// Moves each `$assume(...);` at file scope to the start of `main`.
void move_assumptions_into_main(std::vector<Token>& tokens);

// Drops the declarations in our own headers that the unit does not need, which are most of a typical host's tokens.
void drop_unused_declarations(std::vector<Token>& tokens, const Names& names);

}  // namespace clverify::frontend
