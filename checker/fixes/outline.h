// The statements of a source file as its author sees them: before macros are expanded, and with their bytes.
#pragma once

#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/source.h"

namespace clverify::checker {

// From `first` up to but not including `end`.
struct TokenSpan {
  size_t first = 0;
  size_t end = 0;

  size_t size() const { return end - first; }
  bool contains(size_t token) const { return first <= token && token < end; }
};

struct Statement : TokenSpan {
  enum class Form : uint8_t { Simple, Block, If, Loop, Other };

  Form form = Form::Simple;
  TokenSpan header;  // inside the parentheses of an If or a Loop
  const Statement* parent = nullptr;
  std::vector<const Statement*> children;  // of an If, its one or two arms
};

// It only guesses where macros hide structure, which is safe: every edit is compiled and checked again.
class Outline {
 public:
  struct Function {
    size_t name = 0;  // a token
    const Statement* body = nullptr;
    bool has_conditional_text = false;  // `#if`, which hides code from the check
  };

  explicit Outline(std::string_view text);
  Outline(const Outline&) = delete;
  Outline& operator=(const Outline&) = delete;

  std::string_view text() const { return text_; }
  const std::vector<Function>& functions() const { return functions_; }
  const Function* function_named(std::string_view name) const;

  size_t size() const { return tokens_.size(); }
  std::string_view operator[](size_t token) const { return token < tokens_.size() ? tokens_[token] : ""; }
  bool is_name(size_t token) const;
  size_t begin_of(size_t token) const { return static_cast<size_t>(tokens_[token].data() - text_.data()); }
  size_t end_of(size_t token) const { return begin_of(token) + tokens_[token].size(); }
  std::string text_of(TokenSpan span) const;
  std::string indent_of(size_t token) const;  // of its line

  size_t partner_of(size_t bracket) const { return partners_[bracket]; }  // any other token is its own
  bool mentions(TokenSpan span, std::string_view word) const;
  std::vector<TokenSpan> split(TokenSpan span, std::string_view separator) const;  // outside brackets

  std::optional<size_t> token_at(const Place& place) const;
  const Statement* statement_at(size_t token) const;  // the innermost

 private:
  void read_tokens();
  void pair_brackets();
  Statement* read_statement(size_t first, size_t limit, const Statement* parent, int depth);
  size_t end_of_simple(size_t first, size_t limit) const;

  std::string_view text_;
  std::vector<std::string_view> tokens_;
  std::vector<size_t> conditionals_;  // the token after each `#if`, `#else` or `#endif`
  std::vector<size_t> partners_;
  std::deque<Statement> statements_;
  std::vector<Function> functions_;
};

}  // namespace clverify::checker
