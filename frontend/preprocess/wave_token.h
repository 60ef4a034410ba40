// Our tokens in the shape that Boost.Wave's macro expander asks for. Only macros.cpp includes this.
//
// Wave's own tokens are pooled, counted and name their file by a string, which makes them several times slower.
#pragma once

#include <boost/wave/language_support.hpp>
#include <boost/wave/token_ids.hpp>
#include <string>
#include <utility>

#include "frontend/preprocess/lexer.h"

namespace clverify::frontend {

// Wave reads positions only for `__FILE__`, `__LINE__` and its messages.
class WavePosition {
 public:
  explicit WavePosition(const char* /*file*/ = "", size_t /*line*/ = 0) {}
  explicit WavePosition(SourceRange where) : range(where) {}

  std::string get_file() const { return range.file == nullptr ? std::string() : range.file->name(); }
  size_t get_line() const { return range.line; }
  size_t get_column() const { return range.column; }

  SourceRange range;  // empty for what comes from a macro's body
};

class WaveToken {
 public:
  using string_type = std::string;
  using position_type = WavePosition;

  WaveToken() = default;
  WaveToken(boost::wave::token_id id, std::string text, const WavePosition& position)
      : id_(id), text_(std::move(text)), position_(position) {}
  WaveToken(boost::wave::token_id id, const Name* name, SourceRange range) : name(name), id_(id), position_(range) {}

  operator boost::wave::token_id() const { return id_; }  // NOLINT(google-explicit-constructor)
  bool is_valid() const { return id_ != boost::wave::T_UNKNOWN; }
  bool is_space() const { return id_ == boost::wave::T_SPACE || id_ == boost::wave::T_PLACEHOLDER; }
  const std::string& get_value() const { return name == nullptr ? text_ : name->text; }
  const WavePosition& get_position() const { return position_; }
  void set_token_id(boost::wave::token_id id) { id_ = id; }
  void set_position(const WavePosition& position) { position_ = position; }
  void set_value(const std::string& text) { *this = WaveToken(id_, text, position_); }

  const Name* name = nullptr;  // null if Wave made this token

 private:
  boost::wave::token_id id_ = boost::wave::T_EOI;
  std::string text_;
  WavePosition position_;
};

// Wave needs to tell apart only these; an operator's `##` counts only in a macro's body.
inline boost::wave::token_id wave_id_of(TokenKind kind, Word word) {
  switch (kind) {
    case TokenKind::Identifier:
      return boost::wave::T_IDENTIFIER;
    case TokenKind::String:
      return boost::wave::T_STRINGLIT;
    case TokenKind::Character:
      return boost::wave::T_CHARLIT;
    default:
      if (word == Word::LeftParen) return boost::wave::T_LEFTPAREN;
      if (word == Word::RightParen) return boost::wave::T_RIGHTPAREN;
      return word == Word::Comma ? boost::wave::T_COMMA : boost::wave::T_PP_NUMBER;
  }
}

// The tokens of a text that `##` has pasted together.
class PastedTokens {
 public:
  using token_type = WaveToken;

  PastedTokens() = default;
  PastedTokens(std::string::iterator first, std::string::iterator last, const WavePosition& /*position*/,
               boost::wave::language_support /*language*/)
      : rest_(&*first, static_cast<size_t>(last - first)) {}

  WaveToken operator*() const {
    const auto [kind, length] = scan_token(rest_);
    const Word word = rest_[0] == '(' ? Word::LeftParen : rest_[0] == ')' ? Word::RightParen : Word::None;
    return {wave_id_of(kind, rest_[0] == ',' ? Word::Comma : word), std::string(rest_.substr(0, length)),
            WavePosition()};
  }
  PastedTokens& operator++() {
    rest_.remove_prefix(scan_token(rest_).second);
    return *this;
  }
  bool operator==(const PastedTokens& other) const { return rest_.size() == other.rest_.size(); }

 private:
  std::string_view rest_;
};

// `_Pragma` means nothing to us: saying that it was understood makes Wave drop it.
template <class... Arguments>
bool interpret_pragma(const Arguments&... /*arguments*/) {
  return true;
}

}  // namespace clverify::frontend
