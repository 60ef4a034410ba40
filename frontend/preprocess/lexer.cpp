#include "frontend/preprocess/lexer.h"

#include <algorithm>

namespace clverify::frontend {
namespace {

constexpr bool is_decimal_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\v' || c == '\f' || c == '\x1A'; }
constexpr bool is_name_letter(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '$' || is_decimal_digit(c) ||
         static_cast<unsigned char>(c) >= 0x80;
}

size_t number_length(const char* text) {
  size_t length = 1;
  for (;; ++length) {
    const char c = text[length];
    const char before = static_cast<char>(text[length - 1] | 0x20);
    const bool is_exponent_sign = (c == '+' || c == '-') && (before == 'e' || before == 'p');
    const bool is_point = c == '.' && text[length + 1] != '.';  // `0..n` is a range
    if (!is_name_letter(c) && !is_point && !is_exponent_sign) return length;
  }
}

// A quote without a partner on its line is a stray character, which is harmless in a skipped block.
std::pair<TokenKind, size_t> scan_quoted(const char* text, size_t prefix) {
  const char quote = text[prefix];
  for (size_t at = prefix + 1; text[at] != '\n' && text[at] != '\0'; ++at) {
    if (text[at] == quote) return {quote == '"' ? TokenKind::String : TokenKind::Character, at + 1};
    if (text[at] == '\\' && text[at + 1] != '\0') ++at;
  }
  return {TokenKind::Stray, prefix + 1};
}

std::pair<TokenKind, size_t> scan_raw_string(std::string_view text) {
  const size_t open = text.substr(0, 19).find('(');
  if (open == std::string_view::npos) return {TokenKind::Identifier, 1};
  const std::string closing = ")" + std::string(text.substr(2, open - 2)) + "\"";
  const size_t close = text.find(closing, open);
  if (close == std::string_view::npos) return {TokenKind::Stray, 2};
  return {TokenKind::String, close + closing.size()};
}

std::pair<TokenKind, size_t> scan_name(std::string_view text) {
  const char* letters = text.data();
  size_t length = 1;
  while (is_name_letter(letters[length])) ++length;
  if (letters[length] == '"' || letters[length] == '\'') {
    const std::string_view prefix = text.substr(0, length);
    if (prefix == "R" && letters[length] == '"') return scan_raw_string(text);
    if (prefix == "L" || prefix == "u8" || prefix == "u" || prefix == "U") return scan_quoted(letters, length);
  }
  return {TokenKind::Identifier, length};
}

size_t punctuator_length(const char* text) {
  const char first = text[0];
  const bool is_doubled = text[1] == first;
  const bool has_equals = text[1] == '=';
  switch (first) {
    case '<':
    case '>':
      return is_doubled ? (text[2] == '=' ? 3 : 2) : (has_equals ? 2 : 1);
    case '.':
      return is_doubled ? (text[2] == '.' ? 3 : 2) : 1;
    case '-':
      return is_doubled || has_equals || text[1] == '>' ? 2 : 1;
    case '+':
    case '&':
    case '|':
      return is_doubled || has_equals ? 2 : 1;
    case '#':
    case ':':
      return is_doubled ? 2 : 1;
    case '*':
    case '/':
    case '%':
    case '^':
    case '=':
    case '!':
      return has_equals ? 2 : 1;
    default:
      return std::string_view("()[]{},;?~").find(first) == std::string_view::npos ? 0 : 1;
  }
}

}  // namespace

SplicedText::SplicedText(std::string_view original, const SourceFile* source, bool is_builtin_header)
    : file(source), is_builtin(is_builtin_header) {
  text.reserve(original.size() + 1);
  while (!original.empty()) {
    const std::string_view line = original.substr(0, original.find('\n'));
    original.remove_prefix(std::min(line.size() + 1, original.size()));
    line_starts.push_back(static_cast<uint32_t>(text.size()));
    const size_t last = line.find_last_not_of(" \t");
    if (last != std::string_view::npos && line[last] == '\\') {
      text.append(line.substr(0, last));
    } else {
      text.append(line).push_back('\n');
    }
  }
  if (line_starts.empty()) line_starts.push_back(0);
}

std::pair<TokenKind, size_t> scan_token(std::string_view text) {
  const char* letters = text.data();
  const char first = letters[0];
  if (is_decimal_digit(first) || (first == '.' && is_decimal_digit(letters[1]))) {
    return {TokenKind::Number, number_length(letters)};
  }
  if (is_name_letter(first)) return scan_name(text);
  if (first == '"' || first == '\'') return scan_quoted(letters, 0);
  const size_t length = punctuator_length(letters);
  return {length == 0 ? TokenKind::Stray : TokenKind::Punctuator, std::max<size_t>(length, 1)};
}

Token Lexer::next(Names& names) {
  const uint32_t start = at_;
  skip_blanks(true);
  return scan(names, at_ != start);
}

Token Lexer::next_on_line(Names& names) {
  const uint32_t start = at_;
  skip_blanks(false);
  return scan(names, at_ != start);
}

std::vector<Token> Lexer::rest_of_line(Names& names) {
  std::vector<Token> tokens;
  for (Token token = next_on_line(names); token.kind != TokenKind::End; token = next_on_line(names)) {
    tokens.push_back(token);
  }
  return tokens;
}

std::string_view Lexer::skip_line() {
  const std::string_view text = source_->text;
  const uint32_t start = at_;
  while (peek() != '\n' && peek() != '\0') {
    if (peek() == '"' || peek() == '\'') {
      at_ += static_cast<uint32_t>(scan_token(text.substr(at_)).second);
    } else if (!skip_comment()) {
      ++at_;
    }
  }
  is_at_line_start_ = false;
  return text.substr(start, at_ - start);
}

void Lexer::skip_to_directive() {
  for (skip_blanks(true); peek() != '\0' && (peek() != '#' || !is_at_line_start_); skip_blanks(true)) skip_line();
}

void Lexer::skip_blanks(bool crosses_lines) {
  for (;;) {
    if (is_blank(peek())) {
      ++at_;
    } else if (peek() == '\n' && crosses_lines) {
      is_at_line_start_ = true;
      ++at_;
    } else if (!skip_comment()) {
      return;
    }
  }
}

bool Lexer::skip_comment() {
  const std::string& text = source_->text;
  if (peek() != '/') return false;
  if (text[at_ + 1] == '/') {
    at_ = static_cast<uint32_t>(std::min(text.find('\n', at_), text.size()));
    return true;
  }
  if (text[at_ + 1] != '*') return false;
  const size_t end = text.find("*/", at_ + 2);
  if (end == std::string::npos) fail(range_here(2), "this comment never ends");
  at_ = static_cast<uint32_t>(end + 2);
  return true;
}

Token Lexer::scan(Names& names, bool has_space_before) {
  Token token;
  token.has_space_before = has_space_before;
  token.starts_line = is_at_line_start_;
  token.is_builtin = source_->is_builtin;
  if (peek() == '\n' || peek() == '\0') {
    token.range = range_here(0);
    return token;
  }
  const std::string_view rest = std::string_view(source_->text).substr(at_);
  const auto [kind, length] = scan_token(rest);
  token.kind = kind;
  token.name = names.intern(rest.substr(0, length));
  token.word = token.name->word;
  token.range = range_here(length);
  at_ += static_cast<uint32_t>(length);
  is_at_line_start_ = false;
  return token;
}

SourceRange Lexer::range_here(size_t length) {
  const std::vector<uint32_t>& starts = source_->line_starts;
  while (line_ + 1 < starts.size() && starts[line_ + 1] <= at_) ++line_;
  const auto clamped = [](size_t number) { return static_cast<uint16_t>(std::min<size_t>(number, UINT16_MAX)); };
  return {source_->file, line_ + 1, clamped(at_ - starts[line_] + 1), clamped(length)};
}

}  // namespace clverify::frontend
