// Tokens to syntax trees.
#pragma once

#include <span>
#include <vector>

#include "frontend/parse/ast.h"
#include "support/deadline.h"

namespace clverify::frontend {

// `tokens` come from `tidy`. `type_names` says, by name id, which names are predefined types. Throws InputError.
std::vector<const ast::Declaration*> parse(std::span<const Token> tokens, std::vector<bool> type_names, Dialect dialect,
                                           ast::Arena& arena, const Deadline& deadline);

}  // namespace clverify::frontend
