// A declaration in one of our headers is needed if it declares a name that the user's code mentions, or that a needed
// declaration does. Names are declared before they are used, so one pass from the last declaration finds them all.
#include "frontend/parse/tidy.h"

namespace clverify::frontend {
namespace {

struct HeaderDeclaration {
  size_t first = 0;
  size_t end = 0;
};

std::vector<HeaderDeclaration> header_declarations_in(const std::vector<Token>& tokens) {
  std::vector<HeaderDeclaration> declarations;
  size_t first = 0;
  size_t depth = 0;
  bool is_body = false;
  for (size_t at = 0; at < tokens.size(); ++at) {
    const Word word = tokens[at].word;
    if (!tokens[at].is_builtin) {
      first = at + 1;
      depth = 0;
      continue;
    }
    if (word == Word::LeftBrace && depth++ == 0) is_body = at > first && tokens[at - 1].word == Word::RightParen;
    if (word == Word::RightBrace && depth > 0) --depth;
    if (depth == 0 && (word == Word::Semicolon || (word == Word::RightBrace && is_body))) {
      declarations.push_back({std::exchange(first, at + 1), at + 1});
    }
  }
  return declarations;
}

// Errs towards yes: for enums, tagged structs, and what lowering calls by itself.
bool is_needed(std::span<const Token> declaration, const std::vector<bool>& is_mentioned) {
  size_t parentheses = 0;
  size_t braces = 0;
  for (size_t at = 0; at + 1 < declaration.size(); ++at) {
    const Token& token = declaration[at];
    const Token& next = declaration[at + 1];
    if (token.word == Word::LeftParen) ++parentheses;
    if (token.word == Word::RightParen) --parentheses;
    if (token.word == Word::LeftBrace) ++braces;
    if (token.word == Word::RightBrace) --braces;
    if (token.word == Word::Enum) return true;
    if (!token.is_name() || braces > 0 || next.is_name() || next.word == Word::Star || next.word == Word::Ampersand)
      continue;
    const bool is_in_parentheses =
        parentheses == 1 && next.word == Word::RightParen &&
        (declaration[at + 2].word == Word::LeftParen || declaration[at + 2].word == Word::LeftBracket);
    if (parentheses > 0 && !is_in_parentheses) continue;
    if (is_mentioned[token.name->id] || next.word == Word::LeftBrace || token.text().starts_with("__clverify_"))
      return true;
  }
  return false;
}

}  // namespace

void drop_unused_declarations(std::vector<Token>& tokens, const Names& names) {
  std::vector<bool> is_mentioned(names.size());
  for (const Token& token : tokens) {
    if (!token.is_builtin && token.is_name()) is_mentioned[token.name->id] = true;
  }
  const std::vector<HeaderDeclaration> declarations = header_declarations_in(tokens);
  for (auto declaration = declarations.rbegin(); declaration != declarations.rend(); ++declaration) {
    const std::span<Token> own = std::span(tokens).subspan(declaration->first, declaration->end - declaration->first);
    const bool is_kept = is_needed(own, is_mentioned);
    for (Token& token : own) {
      if (is_kept) is_mentioned[token.name->id] = true;
      if (!is_kept) token.name = nullptr;
    }
  }
  std::erase_if(tokens, [](const Token& token) { return token.name == nullptr && token.kind != TokenKind::End; });
}

}  // namespace clverify::frontend
