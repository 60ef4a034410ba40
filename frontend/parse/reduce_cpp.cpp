// C-style C++ as tokens that the grammar of C can read.
//
// Our C++ headers declare their names outside any namespace, so `std::` and `using` can simply go. A constant such as
// `ios::binary` becomes the one name `__clverify_ios_binary`, which those headers declare too.
#include <fmt/core.h>

#include "frontend/parse/tidy.h"

namespace clverify::frontend {
namespace {

class CppReducer {
 public:
  CppReducer(const std::vector<Token>& tokens, Names& names) : in_(tokens), names_(names), is_ours_(names.size()) {}

  std::vector<Token> run() {
    while (at_ < in_.size()) take();
    return std::move(out_);
  }

 private:
  // `extern "C" {` or `namespace {`, whose braces are dropped.
  struct Wrapper {
    size_t depth;
    bool has_c_linkage;
  };

  const Token& ahead(size_t distance) const { return in_[std::min(at_ + distance, in_.size() - 1)]; }

  void take() {
    const Token& token = in_[at_];
    if (token.is_builtin && token.is_name()) is_ours_[token.name->id] = true;
    if (token.word == Word::Extern && ahead(1).kind == TokenKind::String) return take_linkage();
    if (token.text() == "using" && (ahead(1).text() == "std" || ahead(2).text() == "std")) {
      while (at_ + 1 < in_.size() && in_[at_].word != Word::Semicolon) ++at_;
      return;
    }
    if (token.text() == "namespace" && ahead(1).word == Word::LeftBrace) {
      open_wrappers_.push_back({depth_, false});
      at_ += 2;
      return;
    }
    if (token.word == Word::LeftBrace && follows_declarator()) {
      out_.push_back(token);
      out_.back().word = Word::Assign;
    }
    if (token.word == Word::RealCpp) refuse_real_cpp(token.range, fmt::format("`{}`", token.text()));
    if (token.word == Word::DoubleColon) {  // the global namespace
      ++at_;
    } else if (token.is_name() && ahead(1).word == Word::DoubleColon) {
      take_qualified_name();
    } else if (token.text() == "istreambuf_iterator" && ahead(2).word == Word::Char && ahead(3).word == Word::Greater) {
      keep();
      at_ += 3;
    } else if (token.word == Word::RightBrace && !open_wrappers_.empty() && open_wrappers_.back().depth == depth_) {
      open_wrappers_.pop_back();
      ++at_;
    } else {
      keep();
    }
  }

  // As in `int x{0}`, which gets an `=`.
  bool follows_declarator() const {
    if (out_.size() < 2) return false;
    const Word before = out_[out_.size() - 2].word;
    const bool is_tag =
        before == Word::Struct || before == Word::Union || before == Word::Enum || before == Word::RightParen;
    return out_.back().word == Word::RightBracket || (out_.back().is_name() && !is_tag);
  }

  void keep() {
    Token& token = out_.emplace_back(in_[at_++]);
    token.has_c_linkage =
        std::exchange(next_has_c_linkage_, false) || (!open_wrappers_.empty() && open_wrappers_.back().has_c_linkage);
    if (token.word == Word::LeftBrace) ++depth_;
    if (token.word == Word::RightBrace && depth_ > 0) --depth_;
  }

  void take_linkage() {
    if (ahead(2).word == Word::LeftBrace) {
      open_wrappers_.push_back({depth_, true});
      at_ += 3;
      return;
    }
    next_has_c_linkage_ = true;
    keep();
    ++at_;
  }

  void take_qualified_name() {
    const Token& scope = in_[at_];
    const Token& member = ahead(2);
    const bool is_stream = scope.text().ends_with("stream") || scope.text() == "ios_base";
    const std::string merged = fmt::format("__clverify_{}_{}", is_stream ? "ios" : scope.text(), member.text());
    const Name* name = scope.text() == "std" ? member.name : names_.intern(merged);
    if (name == nullptr || name->id >= is_ours_.size() || !is_ours_[name->id]) {
      if (scope.text() != "std" || ahead(3).word != Word::DoubleColon) {
        refuse_real_cpp(join(scope.range, member.range), fmt::format("`{}::{}`", scope.text(), member.text()));
      }
    }
    at_ += 2;
    if (scope.text() == "std") return;
    keep();
    out_.back().name = name;
  }

  const std::vector<Token>& in_;
  Names& names_;
  std::vector<bool> is_ours_;  // by name id: one of our headers has mentioned it
  std::vector<Token> out_;
  std::vector<Wrapper> open_wrappers_;
  size_t at_ = 0;
  size_t depth_ = 0;
  bool next_has_c_linkage_ = false;
};

}  // namespace

void reduce_cpp(std::vector<Token>& tokens, Names& names) { tokens = CppReducer(tokens, names).run(); }

}  // namespace clverify::frontend
