// From ANTLR's parse tree to our syntax tree.
#pragma once

#include <span>

#include "frontend/parse/ast.h"
#include "grammar/CParser.h"

namespace clverify::frontend {

// `tokens` are indexed as ANTLR's are.
const ast::Declaration* convert_tree(const grammar::CParser::DeclarationContext& tree, std::span<const Token> tokens,
                                     ast::Arena& arena);

}  // namespace clverify::frontend
