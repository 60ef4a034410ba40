// Reads tokens from a stack of files, obeys each directive as it comes, and passes macro calls to Boost.Wave.
//
// Everything that is not a macro call goes straight to the output, and a skipped block is not even split into tokens.
// Directives are obeyed while a call's arguments are collected, as GCC does.
#include "frontend/preprocess/preprocessor.h"

#include <fmt/core.h>

#include <bit>
#include <optional>
#include <set>

#include "frontend/preprocess/condition.h"
#include "frontend/preprocess/literal.h"
#include "frontend/preprocess/macros.h"

namespace clverify::frontend {
namespace {

constexpr size_t kMaxIncludeDepth = 200;
constexpr size_t kMaxIncludes = 100'000;
constexpr size_t kMaxUnitTokens = 20'000'000;

struct HeaderName {
  std::string name;
  bool is_quoted = false;
};

HeaderName header_name_in(std::span<const Token> tokens, SourceRange directive) {
  std::string text;
  for (const Token& token : tokens)
    text.append(token.has_space_before && !text.empty() ? " " : "").append(token.text());
  const bool is_quoted = text.starts_with('"');
  const size_t end = text.find(is_quoted ? '"' : '>', 1);
  if (end == std::string::npos || (!is_quoted && !text.starts_with('<'))) {
    fail(directive, "expected \"FILE\" or <FILE> here");
  }
  return {text.substr(1, end - 1), is_quoted};
}

// Of those that we lack. Any other missing file is the project's own, and may define macros that matter.
bool is_system_header(std::string_view name) {
  for (const std::string_view start :
       {"sys/",        "linux/",    "arpa/",     "net/",     "netinet/",  "GL/",     "GLUT/",       "OpenGL/",
        "X11/",        "complex.h", "dirent.h",  "dlfcn.h",  "endian.h",  "err.h",   "execinfo.h",  "fenv.h",
        "glob.h",      "libgen.h",  "netdb.h",   "poll.h",   "pwd.h",     "regex.h", "semaphore.h", "setjmp.h",
        "stdatomic.h", "syslog.h",  "termios.h", "tgmath.h", "threads.h", "wchar.h", "wctype.h"}) {
    if (name.starts_with(start)) return true;
  }
  return name.ends_with("intrin.h");
}

class Preprocessor {
 public:
  Preprocessor(Names& names, Dialect dialect, const Session& session)
      : names_(names), dialect_(dialect), session_(session), macros_(names, dialect, session.deadline) {}

  Preprocessed run(const SplicedText& unit) {
    files_.push_back({Lexer(unit)});
    const std::string prelude = (dialect_.is_cvl() ? "#include <civlc.cvh>\n" : "") + session_.options.directives;
    if (!prelude.empty()) files_.push_back({Lexer(session_.sources.make("<command line>", prelude, false))});
    for (;;) {
      const Token token = next();
      const size_t first_new = out_.size();
      if (token.kind == TokenKind::Identifier && macros_.is_defined(*token.name)) {
        expand_call(token);
      } else {
        out_.push_back(token);
      }
      for (size_t at = first_new; packings_.back() != 0 && at < out_.size(); ++at) out_[at].packing = packings_.back();
      if (token.kind == TokenKind::End) return {std::move(out_), skipped_header_};
      if (out_.size() > kMaxUnitTokens) {
        fail(token.range, fmt::format("this file has more than the limit of {} tokens", kMaxUnitTokens));
      }
    }
  }

 private:
  struct Conditional {
    SourceRange range;
    bool was_taken = false;
    bool has_else = false;
  };
  struct File {
    Lexer lexer;
    std::vector<Conditional> conditionals = {};
  };

  Lexer& lexer() { return files_.back().lexer; }

  Token next() {
    if (pushed_back_) return *std::exchange(pushed_back_, std::nullopt);
    for (;;) {
      const Token token = lexer().next(names_);
      if (token.word == Word::Hash && token.starts_line) {
        obey_directive();
      } else if (token.kind != TokenKind::End) {
        return token;
      } else if (!files_.back().conditionals.empty()) {
        fail(files_.back().conditionals.back().range, "this conditional has no `#endif`");
      } else if (files_.size() > 1) {
        files_.pop_back();
      } else {
        return token;
      }
    }
  }

  // An expansion may end in the name of another macro, whose arguments follow in the source.
  void expand_call(Token name) {
    for (;;) {
      call_.assign(1, name);
      if (macros_.takes_arguments(*name.name) && !collect_arguments()) {
        out_.push_back(name);
        return;
      }
      if (!macros_.expand(call_, join(name.range, call_.back().range), out_)) return;
      name = out_.back();
      out_.pop_back();
    }
  }

  bool collect_arguments() {
    for (size_t depth = 0; call_.size() == 1 || depth > 0;) {
      const Token token = next();
      if (depth == 0 && token.word != Word::LeftParen) {
        pushed_back_ = token;
        return false;
      }
      if (token.kind == TokenKind::End) {
        fail(call_.front().range, fmt::format("the arguments of the macro `{}` lack a `)`", call_.front().text()));
      }
      if (token.word == Word::LeftParen) ++depth;
      if (token.word == Word::RightParen) --depth;
      call_.push_back(token);
    }
    return true;
  }

  void obey_directive() {
    const Token directive = lexer().next_on_line(names_);
    const std::string_view name = directive.text();
    if (name == "define") {
      const Name& macro = macro_name();
      macros_.define(macro, lexer());
    } else if (name == "undef") {
      macros_.undefine(macro_name());
    } else if (name == "if" || name == "ifdef" || name == "ifndef") {
      files_.back().conditionals.push_back({directive.range});
      if (!enters_branch(directive)) skip_branches();
    } else if (name.starts_with("el") || name == "endif") {
      if (!ends_skipping(directive)) skip_branches();
    } else if (name == "include" || name == "include_next") {
      return include(directive);
    } else if (name == "error") {
      fail(directive.range, fmt::format("#error{}", lexer().skip_line()));
    } else if (name == "warning") {
      session_.warnings.push_back({directive.range.place(), fmt::format("#warning{}", lexer().skip_line())});
    } else if (name == "pragma") {
      obey_pragma();
    } else if (directive.kind == TokenKind::Identifier && name != "line" && name != "ident") {
      fail(directive.range, fmt::format("`#{}` is not a preprocessor directive", name));
    }
    lexer().skip_line();
  }

  void obey_pragma() {
    const std::string_view name = lexer().next_on_line(names_).text();
    if (name == "once") included_once_.insert(&lexer().source());
    if (name != "pack" && name != "push_macro" && name != "pop_macro") return;
    const std::vector<Token> tokens = lexer().rest_of_line(names_);
    if (name == "pack") return set_packing(tokens);
    if (tokens.size() < 2 || tokens[1].kind != TokenKind::String) return;
    const Name& macro = *names_.intern(read_string({&tokens[1], 1}).bytes);
    name == "push_macro" ? macros_.save(macro) : macros_.restore(macro);
  }

  void set_packing(const std::vector<Token>& tokens) {
    if (tokens.size() == 2) packings_.back() = 0;
    for (const Token& token : tokens) {
      if (token.text() == "push") packings_.push_back(packings_.back());
      if (token.text() == "pop" && packings_.size() > 1) packings_.pop_back();
      if (token.kind != TokenKind::Number) continue;
      const uint64_t bytes = read_number(token).bits;
      if (bytes > 16 || std::popcount(bytes) > 1) fail(token.range, "`#pragma pack` takes 1, 2, 4, 8 or 16");
      packings_.back() = static_cast<uint8_t>(bytes);
    }
  }

  const Name& macro_name() {
    const Token token = lexer().next_on_line(names_);
    if (token.kind != TokenKind::Identifier) fail(token.range, "expected the name of a macro here");
    return *token.name;
  }

  bool enters_branch(const Token& directive) {
    const std::string_view name = directive.text();
    bool holds = true;
    if (name.ends_with("def")) {
      holds = macros_.is_defined(macro_name()) != name.ends_with("ndef");
    } else if (name != "else") {
      const std::vector<Token> condition = resolve_has_include(lexer().rest_of_line(names_));
      holds = condition_holds(macros_.expand_condition(condition, directive.range), directive.range);
    }
    files_.back().conditionals.back().was_taken = holds;
    return holds;
  }

  // For `#elif`, `#else` and `#endif`: whether the lines after it count.
  bool ends_skipping(const Token& directive) {
    std::vector<Conditional>& conditionals = files_.back().conditionals;
    const std::string_view name = directive.text();
    if (name != "endif" && name != "else" && name != "elif" && name != "elifdef" && name != "elifndef") {
      fail(directive.range, fmt::format("`#{}` is not a preprocessor directive", name));
    }
    if (conditionals.empty()) fail(directive.range, fmt::format("this `#{}` has no `#if`", name));
    if (name == "endif") {
      conditionals.pop_back();
      return true;
    }
    if (conditionals.back().has_else) fail(directive.range, fmt::format("this `#{}` comes after `#else`", name));
    conditionals.back().has_else = name == "else";
    return !conditionals.back().was_taken && enters_branch(directive);
  }

  void skip_branches() {
    for (size_t depth = 0;;) {
      lexer().skip_line();
      lexer().skip_to_directive();
      if (lexer().next(names_).kind == TokenKind::End) return;
      const Token directive = lexer().next_on_line(names_);
      const std::string_view name = directive.text();
      if (name == "if" || name == "ifdef" || name == "ifndef") {
        ++depth;
      } else if (depth > 0) {
        if (name == "endif") --depth;
      } else if ((name.starts_with("elif") || name == "else" || name == "endif") && ends_skipping(directive)) {
        return;
      }
    }
  }

  std::vector<Token> resolve_has_include(const std::vector<Token>& tokens) {
    std::vector<Token> result;
    for (size_t at = 0; at < tokens.size(); ++at) {
      result.push_back(tokens[at]);
      if (tokens[at].text() != "__has_include" || at + 1 == tokens.size() || tokens[at + 1].word != Word::LeftParen) {
        continue;
      }
      const HeaderName header = header_name_in(std::span(tokens).subspan(at + 2), tokens[at].range);
      result.back().kind = TokenKind::Number;
      result.back().name = names_.intern(find(header) != nullptr ? "1" : "0");
      while (at < tokens.size() && tokens[at].word != Word::RightParen) ++at;
    }
    return result;
  }

  const SplicedText* find(const HeaderName& header) {
    return session_.sources.find(header.name, header.is_quoted, lexer().source(), dialect_);
  }

  void include(const Token& directive) {
    session_.deadline.enforce();
    std::vector<Token> line = lexer().rest_of_line(names_);
    const SourceRange range = line.empty() ? directive.range : join(line.front().range, line.back().range);
    if (!line.empty() && line.front().kind == TokenKind::Identifier) line = macros_.expand_condition(line, range);
    const HeaderName header = header_name_in(line, range);
    const SplicedText* text = find(header);
    const bool is_cpp_header = !header.is_quoted && header.name.find('.') == std::string::npos;
    if (is_cpp_header && dialect_.language == ir::Language::C && !lexer().source().is_builtin) {
      fail(range, fmt::format("<{}> {}", header.name, kIsCppHeader));
    }
    const bool is_of_system =
        is_cpp_header || header.name.starts_with("CL/") || (!header.is_quoted && is_system_header(header.name));
    if (text == nullptr && is_of_system && !dialect_.is_opencl()) {
      if (skipped_header_.empty()) skipped_header_ = header.name;
      return;
    }
    if (text == nullptr) {
      fail(range, fmt::format("cannot find the included file `{}`; name its folder with -I", header.name));
    }
    if (included_once_.contains(text)) return;
    if (files_.size() > kMaxIncludeDepth) {
      fail(range, fmt::format("includes nest deeper than the limit of {}", kMaxIncludeDepth));
    }
    if (++includes_ > kMaxIncludes) fail(range, fmt::format("this is past the limit of {} includes", kMaxIncludes));
    files_.push_back({Lexer(*text)});
  }

  Names& names_;
  Dialect dialect_;
  const Session& session_;
  Macros macros_;
  std::vector<File> files_;
  size_t includes_ = 0;
  std::set<const SplicedText*> included_once_;
  std::vector<uint8_t> packings_ = {0};
  std::optional<Token> pushed_back_;
  std::vector<Token> call_;
  std::vector<Token> out_;
  std::string skipped_header_;
};

}  // namespace

Preprocessed preprocess(const SplicedText& unit, Names& names, Dialect dialect, const Session& session) {
  return Preprocessor(names, dialect, session).run(unit);
}

}  // namespace clverify::frontend
