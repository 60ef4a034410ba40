// The frontend's syntax tree is of expanded text, in which an edit has no bytes to go to. So this reads the file
// itself, and just enough of it: tokens, matching brackets, and how statements nest.
#include "checker/fixes/outline.h"

#include <algorithm>
#include <cctype>
#include <numeric>

namespace clverify::checker {
namespace {

constexpr int kMaxStatementDepth = 200;

bool is_word_character(char character) {
  return std::isalnum(static_cast<unsigned char>(character)) != 0 || character == '_' || character == '$';
}

size_t length_of_line(std::string_view rest) {
  size_t end = rest.find('\n');
  while (end != std::string_view::npos && end > 0 && rest[end - 1] == '\\') end = rest.find('\n', end + 1);
  return std::min(end, rest.size());
}

size_t length_of_token(std::string_view rest) {
  size_t length = 1;
  if (is_word_character(rest[0])) {
    while (length < rest.size() && is_word_character(rest[length])) ++length;
  } else if (rest[0] == '"' || rest[0] == '\'') {
    while (length < rest.size() && rest[length] != rest[0] && rest[length] != '\n')
      length += rest[length] == '\\' ? 2 : 1;
    ++length;
  } else {
    for (const std::string_view symbol : {"<<=", ">>=", "->", "++", "--", "<<", ">>", "<=", ">=", "==", "!=",
                                          "&&",  "||",  "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^="}) {
      if (rest.starts_with(symbol)) return symbol.size();
    }
  }
  return std::min(length, rest.size());
}

}  // namespace

Outline::Outline(std::string_view text) : text_(text) {
  read_tokens();
  pair_brackets();
  for (size_t token = 1; token < size(); token = std::max(token, partner_of(token)) + 1) {
    if ((*this)[token] != "{" || (*this)[token - 1] != ")" || partner_of(token) == token) continue;
    const Statement* body = read_statement(token, partner_of(token) + 1, nullptr, 0);
    const bool has_conditional_text = std::any_of(conditionals_.begin(), conditionals_.end(),
                                                  [&](size_t next) { return next != token && body->contains(next); });
    functions_.push_back({partner_of(token - 1) - 1, body, has_conditional_text});
  }
}

void Outline::read_tokens() {
  for (std::string_view rest = text_; !rest.empty();) {
    size_t length = 1;
    if (rest.starts_with("/*")) {
      length = std::min(rest.find("*/", 2), rest.size() - 2) + 2;
    } else if (rest.starts_with("//") || rest[0] == '#') {
      length = length_of_line(rest);
      const std::string_view directive = rest.substr(std::min(rest.find_first_not_of("# \t"), length));
      if (rest[0] == '#' && (directive.starts_with("if") || directive.starts_with('e')))
        conditionals_.push_back(tokens_.size());
    } else if (std::isspace(static_cast<unsigned char>(rest[0])) == 0) {
      length = tokens_.emplace_back(rest.substr(0, length_of_token(rest))).size();
    }
    rest.remove_prefix(length);
  }
}

void Outline::pair_brackets() {
  partners_.resize(size());
  std::iota(partners_.begin(), partners_.end(), 0);
  std::vector<size_t> open;
  for (size_t token = 0; token < size(); ++token) {
    const std::string_view word = tokens_[token];
    if (word == "(" || word == "[" || word == "{") open.push_back(token);
    if (open.empty() || (word != ")" && word != "]" && word != "}")) continue;
    std::swap(partners_[token], partners_[open.back()]);
    open.pop_back();
  }
}

// `FOR_EACH(i, n) { ... }` ends with its brace.
size_t Outline::end_of_simple(size_t first, size_t limit) const {
  for (size_t token = first; token < limit; token = std::max(token, partner_of(token)) + 1) {
    if (tokens_[token] == ";") return token + 1;
    if (tokens_[token] == "{" && partner_of(token - 1) == first + 1) return partner_of(token) + 1;
  }
  return limit;
}

Statement* Outline::read_statement(size_t first, size_t limit, const Statement* parent, int depth) {
  Statement& statement = statements_.emplace_back(Statement{{first, limit}, Statement::Form::Other, {}, parent});
  const auto read_child = [&](size_t start, size_t end) {
    return start >= end ? end : statement.children.emplace_back(read_statement(start, end, &statement, depth + 1))->end;
  };
  const std::string_view word = tokens_[first];
  if (depth == kMaxStatementDepth) return &statement;
  if (word == "{") {
    statement.form = Statement::Form::Block;
    statement.end = partner_of(first) + 1;
    for (size_t next = first + 1; next + 1 < statement.end;) next = read_child(next, statement.end - 1);
  } else if ((word == "if" || word == "for" || word == "while") && (*this)[first + 1] == "(") {
    statement.header = {first + 2, std::max(partner_of(first + 1), first + 2)};
    statement.end = read_child(statement.header.end + 1, limit);
    if (word == "if" && statement.end < limit && tokens_[statement.end] == "else")
      statement.end = read_child(statement.end + 1, limit);
    if (!statement.children.empty()) statement.form = word == "if" ? Statement::Form::If : Statement::Form::Loop;
  } else if (word == "do") {
    statement.end = end_of_simple(read_child(first + 1, limit), limit);
    if (!statement.children.empty()) statement.form = Statement::Form::Loop;
  } else {
    statement.end = end_of_simple(first, limit);
    if (tokens_[statement.end - 1] == ";") statement.form = Statement::Form::Simple;
  }
  return &statement;
}

const Outline::Function* Outline::function_named(std::string_view name) const {
  const auto found = std::find_if(functions_.begin(), functions_.end(),
                                  [&](const Function& function) { return (*this)[function.name] == name; });
  return found == functions_.end() ? nullptr : &*found;
}

bool Outline::is_name(size_t token) const {
  return token < size() && is_word_character(tokens_[token][0]) &&
         std::isdigit(static_cast<unsigned char>(tokens_[token][0])) == 0;
}

std::string Outline::text_of(TokenSpan span) const {
  if (span.first >= span.end) return "";
  return std::string(text_.substr(begin_of(span.first), end_of(span.end - 1) - begin_of(span.first)));
}

std::string Outline::indent_of(size_t token) const {
  const std::string_view line = text_.substr(text_.rfind('\n', begin_of(token)) + 1);
  return std::string(line.substr(0, line.find_first_not_of(" \t")));
}

bool Outline::mentions(TokenSpan span, std::string_view word) const {
  for (size_t token = span.first; token < span.end; ++token) {
    if (tokens_[token] == word) return true;
  }
  return false;
}

std::vector<TokenSpan> Outline::split(TokenSpan span, std::string_view separator) const {
  std::vector<TokenSpan> parts = {span};
  for (size_t token = span.first; token < span.end; token = std::max(token, partner_of(token)) + 1) {
    if (tokens_[token] != separator) continue;
    parts.back().end = token;
    parts.push_back({token + 1, span.end});
  }
  return parts;
}

std::optional<size_t> Outline::token_at(const Place& place) const {
  size_t offset = 0;
  for (uint32_t line = 1; line < place.line; ++line) offset = std::min(text_.find('\n', offset), text_.size() - 1) + 1;
  offset += std::max(place.column, 1U) - 1;
  const auto found = std::partition_point(tokens_.begin(), tokens_.end(), [&](std::string_view token) {
    return static_cast<size_t>(token.data() - text_.data()) + token.size() <= offset;
  });
  if (place.line == 0 || found == tokens_.end()) return std::nullopt;
  return static_cast<size_t>(found - tokens_.begin());
}

const Statement* Outline::statement_at(size_t token) const {
  const auto found = std::find_if(statements_.rbegin(), statements_.rend(),
                                  [&](const Statement& statement) { return statement.contains(token); });
  return found == statements_.rend() ? nullptr : &*found;
}

}  // namespace clverify::checker
