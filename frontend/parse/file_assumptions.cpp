// CIVL programs bound their inputs right where they declare them: `$input int N; $assume(N > 0);`.
#include "frontend/parse/tidy.h"

namespace clverify::frontend {

void move_assumptions_into_main(std::vector<Token>& tokens) {
  std::vector<Token> kept;
  std::vector<Token> assumptions;
  size_t body_of_main = 0;  // in `kept`
  int depth = 0;
  bool is_in_assumption = false;
  bool is_in_main = false;
  for (const Token& token : tokens) {
    const bool is_at_top =
        depth == 0 && (kept.empty() || kept.back().word == Word::Semicolon || kept.back().word == Word::RightBrace);
    if (token.kind == TokenKind::End) is_in_assumption = false;
    is_in_assumption |= is_at_top && token.is_name() && token.text() == "$assume";
    (is_in_assumption ? assumptions : kept).push_back(token);
    if (token.word == Word::Semicolon) is_in_assumption = is_in_main = false;
    if (is_in_assumption) continue;
    is_in_main |= depth == 0 && token.is_name() && token.text() == "main";
    if (token.word == Word::LeftBrace && depth++ == 0 && is_in_main) body_of_main = kept.size();
    if (token.word == Word::RightBrace) --depth;
    is_in_main &= depth == 0;
  }
  if (body_of_main == 0) return;
  kept.insert(kept.begin() + static_cast<ptrdiff_t>(body_of_main), assumptions.begin(), assumptions.end());
  tokens = std::move(kept);
}

}  // namespace clverify::frontend
