// Our tokens as ANTLR reads them. Only parser.cpp includes this.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "grammar/antlr.h"

namespace clverify::frontend {

// A token's type may depend on what the parser has seen, so it is asked for each time.
class TokenTypes {
 public:
  virtual ~TokenTypes() = default;
  virtual size_t type_at(size_t index) = 0;
};

// Only a position: messages are made from our own tokens.
class IndexToken final : public antlr4::Token {
 public:
  IndexToken(TokenTypes& types, size_t index) : types_(&types), index_(index) {}

  size_t getType() const override { return types_->type_at(index_); }
  size_t getTokenIndex() const override { return index_; }
  size_t getStartIndex() const override { return index_; }
  size_t getStopIndex() const override { return index_; }
  size_t getChannel() const override { return DEFAULT_CHANNEL; }
  size_t getLine() const override { return 0; }
  size_t getCharPositionInLine() const override { return 0; }
  std::string getText() const override { return {}; }
  std::string toString() const override { return {}; }
  antlr4::TokenSource* getTokenSource() const override { return nullptr; }
  antlr4::CharStream* getInputStream() const override { return nullptr; }

 private:
  TokenTypes* types_;
  size_t index_;
};

class IndexStream final : public antlr4::TokenStream {
 public:
  void fill(TokenTypes& types, size_t count) {
    tokens_.reserve(count);
    for (size_t index = 0; index < count; ++index) tokens_.emplace_back(types, index);
  }

  void consume() override { ++position_; }
  size_t LA(ssize_t offset) override { return at(offset).getType(); }
  antlr4::Token* LT(ssize_t offset) override { return &at(offset); }
  antlr4::Token* get(size_t index) const override { return &tokens_[index]; }
  size_t index() override { return position_; }
  void seek(size_t index) override { position_ = index; }
  size_t size() override { return tokens_.size(); }
  ssize_t mark() override { return 0; }
  void release(ssize_t /*marker*/) override {}
  antlr4::TokenSource* getTokenSource() const override { return nullptr; }
  std::string getSourceName() const override { return {}; }
  std::string getText() override { return {}; }
  std::string getText(const antlr4::misc::Interval& /*interval*/) override { return {}; }
  std::string getText(antlr4::RuleContext* /*context*/) override { return {}; }
  std::string getText(antlr4::Token* /*start*/, antlr4::Token* /*stop*/) override { return {}; }

 private:
  // The current token is at offset 1, and the one before it at -1.
  IndexToken& at(ssize_t offset) {
    const size_t index = position_ + static_cast<size_t>(offset > 0 ? offset - 1 : offset);
    return tokens_[std::min(index, tokens_.size() - 1)];
  }

  mutable std::vector<IndexToken> tokens_;  // ANTLR hands out mutable tokens from a const stream
  size_t position_ = 0;
};

}  // namespace clverify::frontend
