// The value of an `#if`.
#pragma once

#include <span>

#include "frontend/preprocess/token.h"

namespace clverify::frontend {

// `tokens` are fully expanded. Throws InputError at `directive`.
bool condition_holds(std::span<const Token> tokens, SourceRange directive);

}  // namespace clverify::frontend
