// One pass over the tokens, which keeps the grammar small and free of choices.
//
// Attributes lose their wrapping, or vanish if they change nothing that we model. `asm` statements and block literals
// shrink to one token. A comma before `}` goes, and a label before `}` gets its empty statement.
#include "frontend/parse/tidy.h"

#include <fmt/core.h>

#include <algorithm>

#include "models/kernel/builtins.h"
#include "support/error.h"

namespace clverify::frontend {
namespace {

bool is_one_of(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

class Tidier {
 public:
  Tidier(const std::vector<Token>& tokens, Names& names, Dialect dialect)
      : in_(tokens), names_(names), dialect_(dialect) {
    out_.reserve(tokens.size() + tokens.size() / 32);
  }

  std::vector<Token> run() {
    while (in_[at_].kind != TokenKind::End) {
      if (in_[at_].kind == TokenKind::Identifier) {
        take_word();
      } else {
        take_punctuator();
      }
    }
    out_.push_back(in_[at_]);
    return std::move(out_);
  }

 private:
  Word previous() const { return out_.empty() ? Word::Semicolon : out_.back().word; }
  const Token& following() const { return in_[at_ + 1]; }

  void add(Word word) { add(spelling_of(word), word >= Word::Typedef ? TokenKind::Identifier : TokenKind::Punctuator); }
  void add(std::string_view text, TokenKind kind) {
    Token& token = out_.emplace_back(in_[at_]);
    token.name = names_.intern(text);
    token.kind = kind;
    token.word = kind > TokenKind::Stray ? Word::None : token.name->word;
  }

  // The position after the bracket that closes the one at `open`.
  size_t after_group(size_t open) const {
    size_t at = open;
    if (in_[at].word != Word::LeftParen && in_[at].word != Word::LeftBrace) fail(in_[at].range, "expected `(` here");
    for (size_t depth = 0; at == open || depth > 0; ++at) {
      const Word word = in_[at].word;
      if (in_[at].kind == TokenKind::End)
        fail(in_[open].range, fmt::format("this `{}` is not closed", in_[open].text()));
      if (word == Word::LeftParen || word == Word::LeftBrace) ++depth;
      if (word == Word::RightParen || word == Word::RightBrace) --depth;
    }
    return at;
  }

  void take_word() {
    const Token& token = in_[at_];
    switch (token.word) {
      case Word::None:
        return take_name();
      case Word::Ignored:
        ++at_;
        return;
      case Word::IgnoredCall:
        at_ = after_group(at_ + 1);
        return;
      case Word::AttributeList:
        return take_attributes();
      case Word::Alignas:
        add("aligned", TokenKind::Attribute);
        ++at_;
        return;
      case Word::Unsupported:
        throw Unsupported(token.range.place(), fmt::format("`{}` is not supported", token.text()));
      case Word::Asm:
        return take_asm();
      default:
        out_.push_back(token);
    }
    if (token.word == Word::Atomic && following().word == Word::LeftParen) add(Word::Typeof);
    // Before OpenCL 2.0, `pipe` is free to name a variable, which no type follows.
    if (dialect_.is_opencl() && token.word == Word::Pipe && following().kind != TokenKind::Identifier) {
      out_.back().word = Word::None;
    }
    ++at_;
  }

  void take_name() {
    const Token& token = in_[at_];
    if (following().word != Word::LeftParen) {
      out_.push_back(in_[at_++]);
    } else if (dialect_.is_opencl() && token.text().starts_with("__") &&
               models::is_discarded_annotation(token.text())) {
      add("1", TokenKind::Number);
      at_ = after_group(at_ + 1);
    } else if (depth_ == 0 && !dialect_.is_opencl() && !dialect_.is_cpp()) {
      take_c_function_name();
    } else {
      out_.push_back(in_[at_++]);
    }
  }

  // `main() {` returns int, and `f(a, b) int a; ...` declares its parameters afterwards.
  void take_c_function_name() {
    const bool starts_declaration = previous() == Word::Semicolon || (previous() == Word::RightBrace && closed_body_);
    if (starts_declaration && in_[at_ + 2].word != Word::Star) add(Word::Int);
    size_t close = at_ + 2;
    while (in_[close].is_name() && in_[close + 1].word == Word::Comma) close += 2;
    const bool is_old_style = in_[close].is_name() && in_[close + 1].word == Word::RightParen &&
                              in_[close + 2].kind == TokenKind::Identifier &&
                              in_[close + 2].word != Word::AttributeList && in_[close + 2].word != Word::Asm;
    for (const size_t end = is_old_style ? close + 2 : at_ + 1; at_ < end;) out_.push_back(in_[at_++]);
    if (is_old_style) add(in_[at_].text(), TokenKind::OldStyle);
  }

  void take_attributes() {
    const size_t end = after_group(at_ + 1);
    for (at_ += 3; at_ + 2 < end;) {
      std::string_view name = in_[at_].text();
      if (name.size() > 4 && name.starts_with("__") && name.ends_with("__")) name = name.substr(2, name.size() - 4);
      const bool has_arguments = in_[at_].word != Word::Comma && following().word == Word::LeftParen;
      const size_t next = has_arguments ? after_group(at_ + 1) : at_ + 1;
      if (is_one_of(name, {"cleanup", "constructor", "destructor", "mode", "alias"})) {
        throw Unsupported(in_[at_].range.place(), fmt::format("the attribute `{}` is not supported", name));
      }
      if (is_one_of(name, {"aligned", "packed", "vector_size", "ext_vector_type", "overloadable", "weak",
                           "reqd_work_group_size", "intel_reqd_sub_group_size", "reqd_sub_group_size"})) {
        add(name, TokenKind::Attribute);
        out_.insert(out_.end(), &in_[at_ + 1], &in_[next]);
        if (!has_arguments) {
          add(Word::LeftParen);
          add(Word::RightParen);
        }
      }
      at_ = next;
    }
    at_ = end;
  }

  // Outside functions and after a declared name, `asm` only speaks to the linker.
  void take_asm() {
    if (depth_ > 0 && !out_.back().is_name()) add("asm", TokenKind::Asm);
    while (in_[at_].kind == TokenKind::Identifier) ++at_;
    at_ = after_group(at_);
  }

  void take_punctuator() {
    const Token& token = in_[at_];
    if (token.word == Word::Caret && dialect_.is_opencl() &&
        (previous() == Word::LeftParen || previous() == Word::Comma || previous() == Word::Assign)) {
      return take_block();
    }
    if (token.word == Word::LeftBracket && following().word == Word::LeftBracket) return skip_standard_attribute();
    if (token.word == Word::LeftBrace && depth_ == 0) {
      closed_body_ = previous() == Word::RightParen || previous() == Word::Semicolon;
    }
    if (token.word == Word::LeftBrace || token.word == Word::LeftParen) ++depth_;
    if ((token.word == Word::RightBrace || token.word == Word::RightParen) && depth_ > 0) --depth_;
    if (token.word == Word::RightBrace && previous() == Word::Comma) out_.pop_back();
    if (token.word == Word::RightBrace && previous() == Word::Colon) add(Word::Semicolon);
    out_.push_back(in_[at_++]);
  }

  // `[[maybe_unused]]`
  void skip_standard_attribute() {
    const Token& start = in_[at_];
    for (; in_[at_].word != Word::RightBracket || following().word != Word::RightBracket; ++at_) {
      if (in_[at_].kind == TokenKind::End) fail(start.range, "this `[[` is not closed");
    }
    at_ += 2;
  }

  // `(^name)` declares a block, which is treated as a pointer. Anything else is a block's literal.
  void take_block() {
    size_t at = at_ + 1;
    while (in_[at].kind == TokenKind::Identifier) ++at;
    if (in_[at].word == Word::RightParen) {
      add(Word::Star);
      ++at_;
      return;
    }
    add("^", TokenKind::BlockLiteral);
    at_ = after_group(in_[at].word == Word::LeftParen ? after_group(at) : at);
  }

  const std::vector<Token>& in_;
  Names& names_;
  Dialect dialect_;
  std::vector<Token> out_;
  size_t at_ = 0;
  size_t depth_ = 0;          // of braces and parentheses
  bool closed_body_ = false;  // the last outermost braces were a function's
};

}  // namespace

void tidy(std::vector<Token>& tokens, Names& names, Dialect dialect) { tokens = Tidier(tokens, names, dialect).run(); }

}  // namespace clverify::frontend
