// Splits text into preprocessing tokens.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "frontend/preprocess/token.h"

namespace clverify::frontend {

// A text whose backslash-newlines are removed, and where its original lines start.
struct SplicedText {
  SplicedText(std::string_view original, const SourceFile* source, bool is_builtin_header);

  const SourceFile* file;  // null for text that has no place, such as a predefined macro
  bool is_builtin;
  std::string text;
  std::vector<uint32_t> line_starts;
};

// The kind and length of the token at the start of `text`, which ends in a NUL that is not part of the view.
std::pair<TokenKind, size_t> scan_token(std::string_view text);

// A position in a text. Copying it saves the position.
class Lexer {
 public:
  explicit Lexer(const SplicedText& source) : source_(&source) {}

  const SplicedText& source() const { return *source_; }

  Token next(Names& names);
  Token next_on_line(Names& names);  // an End token at the end of the line
  std::vector<Token> rest_of_line(Names& names);

  // Moves to the end of the line, and gives what it passed.
  std::string_view skip_line();

  // Moves to the next `#` that starts a line, or to the end.
  void skip_to_directive();

  char peek() const { return source_->text[at_]; }

 private:
  void skip_blanks(bool crosses_lines);
  bool skip_comment();
  Token scan(Names& names, bool has_space_before);
  SourceRange range_here(size_t length);

  const SplicedText* source_;
  uint32_t at_ = 0;
  uint32_t line_ = 0;
  bool is_at_line_start_ = true;
};

}  // namespace clverify::frontend
