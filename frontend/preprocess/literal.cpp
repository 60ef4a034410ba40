#include "frontend/preprocess/literal.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>

namespace clverify::frontend {
namespace {

[[noreturn]] void fail_number(const Token& token) {
  fail(token.range, fmt::format("`{}` is not a valid number", token.text()));
}

NumberLiteral read_float(const Token& token) {
  const char* text = token.name->text.c_str();
  char* end = nullptr;
  NumberLiteral number{.is_float = true, .width = 64, .value = std::strtod(text, &end)};
  const std::string_view suffix = end;
  if (suffix == "f" || suffix == "F") {
    number.width = 32;
    number.value = std::strtof(text, nullptr);  // rounding twice could differ
  } else if (suffix == "h" || suffix == "H") {
    number.width = 16;
  } else if (!suffix.empty() && suffix != "l" && suffix != "L" && suffix != "d" && suffix != "D") {
    fail_number(token);
  }
  return number;
}

NumberLiteral read_integer(const Token& token, int base, size_t prefix) {
  const std::string_view text = token.text();
  NumberLiteral number;
  const auto [end, error] = std::from_chars(text.data() + prefix, text.data() + text.size(), number.bits, base);
  if (error == std::errc::result_out_of_range) fail(token.range, fmt::format("`{}` does not fit in 64 bits", text));
  const std::string_view suffix = text.substr(static_cast<size_t>(end - text.data()));
  if (error != std::errc() || suffix.size() > 3 || suffix.find_first_not_of("uUlL") != std::string_view::npos) {
    fail_number(token);
  }
  number.has_unsigned_suffix = suffix.find_first_of("uU") != std::string_view::npos;
  const bool may_be_unsigned = number.has_unsigned_suffix || base != 10;
  const bool is_long = suffix.find_first_of("lL") != std::string_view::npos;
  number.width = is_long || number.bits > (may_be_unsigned ? UINT32_MAX : INT32_MAX) ? 64 : 32;
  number.is_signed = !number.has_unsigned_suffix && number.bits >> (number.width - 1) == 0;
  return number;
}

void append_utf8(std::string& bytes, uint32_t point) {
  const int trailing = point < 0x80 ? 0 : point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
  const uint32_t lead = trailing == 0 ? 0 : 0xFF80U >> trailing;
  bytes.push_back(static_cast<char>(lead | point >> (6 * trailing)));
  for (int i = trailing - 1; i >= 0; --i) bytes.push_back(static_cast<char>(0x80 | (point >> (6 * i) & 0x3F)));
}

// Appends the character or escape at the start of `text`, and returns its length there.
size_t decode_one(std::string_view text, std::string& bytes) {
  if (text[0] != '\\' || text.size() == 1) {
    bytes.push_back(text[0]);
    return 1;
  }
  uint32_t value = 0;
  const auto digits = [&](size_t skipped, size_t most, int base) {
    const std::string_view part = text.substr(skipped, most);
    return static_cast<size_t>(std::from_chars(part.data(), part.data() + part.size(), value, base).ptr - text.data());
  };
  size_t length = 2;
  if (text[1] == 'u' || text[1] == 'U') {
    length = digits(2, text[1] == 'u' ? 4 : 8, 16);
    append_utf8(bytes, value);
    return length;
  }
  if (text[1] == 'x') {
    length = digits(2, text.size(), 16);
  } else if (text[1] >= '0' && text[1] <= '7') {
    length = digits(1, 3, 8);
  } else {
    const size_t known = std::string_view("abefnrtv").find(text[1]);
    value = static_cast<unsigned char>(known == std::string_view::npos ? text[1] : "\a\b\x1B\f\n\r\t\v"[known]);
  }
  bytes.push_back(static_cast<char>(value));
  return length;
}

// Follows a literal through its file, across backslash-newlines and the lines of a raw string.
class SourceCursor {
 public:
  explicit SourceCursor(const Token& token) : range_(token.range) {
    // A string that `#` made is not written anywhere.
    is_written_ = range_.file != nullptr && range_.text().starts_with(token.text()[0]);
    if (is_written_) line_ = range_.file->line(range_.line);
    column_ = range_.column;
  }

  void advance(size_t count) {
    for (; is_written_ && count > 0; --count) {
      if (column_++ > line_.size()) next_line();
      while (column_ <= line_.size() && line_[column_ - 1] == '\\' &&
             line_.find_first_not_of(" \t", column_) == std::string_view::npos) {
        next_line();
      }
    }
  }

  SourceRange range() const {
    if (!is_written_) return range_;
    return {range_.file, range_.line, static_cast<uint16_t>(std::min<size_t>(column_, UINT16_MAX)), 1};
  }

 private:
  void next_line() {
    line_ = range_.file->line(++range_.line);
    column_ = 1;
  }

  SourceRange range_;
  std::string_view line_;
  size_t column_ = 0;
  bool is_written_ = false;
};

void append_literal(const Token& token, StringLiteral& literal) {
  std::string_view text = token.text();
  const bool is_raw = text[0] == 'R';
  if (text[0] == 'L' || text[0] == 'U') literal.element_size = 4;
  const size_t opening = text.find(is_raw ? '(' : '"') + 1;
  text = text.substr(opening, text.size() - opening - (is_raw ? opening - 1 : 1));
  SourceCursor cursor(token);
  cursor.advance(opening);
  for (bool starts_piece = true; !text.empty();) {
    if (starts_piece) literal.pieces.push_back({literal.bytes.size(), cursor.range()});
    const size_t length = decode_one(is_raw ? text.substr(0, 1) : text, literal.bytes);
    text.remove_prefix(length);
    cursor.advance(length);
    starts_piece = literal.bytes.back() == '\n';
  }
}

}  // namespace

NumberLiteral read_number(const Token& token) {
  const std::string_view text = token.text();
  const char marker = text.size() > 1 && text[0] == '0' ? static_cast<char>(text[1] | 0x20) : '\0';
  if (text.find_first_of(marker == 'x' ? ".pP" : ".eE") != std::string_view::npos) return read_float(token);
  if (marker == 'x') return read_integer(token, 16, 2);
  if (marker == 'b') return read_integer(token, 2, 2);
  return read_integer(token, text[0] == '0' ? 8 : 10, 0);
}

int32_t read_character(const Token& token) {
  std::string_view text = token.text();
  const bool is_plain = text[0] == '\'';
  text = text.substr(0, text.size() - 1).substr(text.find('\'') + 1);
  if (text.empty()) fail(token.range, "this character constant is empty");
  std::string bytes;
  while (!text.empty()) text.remove_prefix(decode_one(text, bytes));
  if (bytes.size() == 1 && is_plain) return static_cast<int8_t>(bytes[0]);
  uint32_t value = 0;
  for (const char byte : bytes) value = value << 8 | static_cast<unsigned char>(byte);
  return static_cast<int32_t>(value);
}

StringLiteral read_string(std::span<const Token> tokens) {
  StringLiteral literal;
  for (const Token& token : tokens) append_literal(token, literal);
  if (literal.element_size == 1) return literal;
  std::string wide(literal.bytes.size() * literal.element_size, '\0');
  for (size_t i = 0; i < literal.bytes.size(); ++i) wide[i * literal.element_size] = literal.bytes[i];
  return {wide, literal.element_size, {}};
}

}  // namespace clverify::frontend
