// Runs the generated parser, one declaration at a time, and tells it which names are types.
//
// The grammar has no actions. Instead this subclass watches each token that is consumed: the name in a declarator
// becomes a type, or stops being one, until the rule that is its scope ends.
#include "frontend/parse/parser.h"

#include <fmt/core.h>

#include <array>
#include <set>

#include "frontend/parse/token_stream.h"
#include "frontend/parse/tree.h"

namespace clverify::frontend {
namespace {

using Grammar = grammar::CParser;

// In rules; a pair of parentheses takes three, and an `else if` one.
constexpr size_t kMaxRuleDepth = 1500;

// Throws at the first error, and never looks for a way to go on.
class StopAtError final : public antlr4::BailErrorStrategy {
 public:
  void reportError(antlr4::Parser* /*parser*/, const antlr4::RecognitionException& /*error*/) override {}
  void recover(antlr4::Parser* parser, std::exception_ptr /*error*/) override { recoverInline(parser); }
  antlr4::Token* recoverInline(antlr4::Parser* parser) override;
};

class ScopedParser final : public Grammar, public TokenTypes {
 public:
  ScopedParser(IndexStream& stream, std::span<const Token> tokens, std::vector<bool> type_names, Dialect dialect)
      : Grammar(&stream), tokens_(tokens), is_type_(std::move(type_names)), dialect_(dialect) {
    stream.fill(*this, tokens.size());
    setBuildParseTree(false);  // the labels are enough
    setErrorHandler(std::make_shared<StopAtError>());
    getInterpreter<antlr4::atn::ParserATNSimulator>()->setPredictionMode(antlr4::atn::PredictionMode::SLL);
  }

  const ast::Declaration* next_declaration(ast::Arena& arena) {
    while (current().word == Word::Semicolon) _input->consume();
    if (current().kind == TokenKind::End) return nullptr;
    const ast::Declaration* node = convert_tree(*declaration(), tokens_, arena);
    close_scopes();
    open_rules_.clear();
    _tracker.reset();
    return node;
  }

  [[noreturn]] void report_syntax_error();

  size_t type_at(size_t index) override {
    const Token& token = tokens_[index];
    if (token.kind == TokenKind::Identifier || token.kind == TokenKind::Punctuator) {
      return token.word == Word::None ? type_of_name(index) : type_of_word(index);
    }
    constexpr std::array<size_t, 11> kTypes = {antlr4::Token::EOF, 0,        Number, Character,   String, 0, 0,
                                               Attribute,          OldStyle, Asm,    BlockLiteral};
    return kTypes[static_cast<size_t>(token.kind)];
  }

  void enterRule(antlr4::ParserRuleContext* context, size_t state, size_t rule) override {
    while (!open_rules_.empty() && open_rules_.back() != _ctx) open_rules_.pop_back();
    open_rules_.push_back(context);
    if (open_rules_.size() > kMaxRuleDepth) {
      fail(current().range, fmt::format("this nests too deeply; the limit is about {} levels", kMaxRuleDepth / 3));
    }
    Grammar::enterRule(context, state, rule);
  }

  antlr4::Token* consume() override {
    if (const Token& token = current(); token.is_name()) {
      const size_t rule = _ctx->getRuleIndex();
      if (rule == RuleDeclarator) declare(token);
      if (rule == RuleEnumerator) bind(token, false);
      if ((rule == RuleRecord || rule == RuleEnumeration) && dialect_.is_cpp()) declare_tag(token);
    }
    antlr4::Token* token = _input->LT(1);
    _input->consume();
    return token;
  }

 private:
  // What a name was before a scope changed it.
  struct Shadowed {
    const antlr4::ParserRuleContext* scope;
    uint32_t name;
    bool was_type;
  };

  const Token& current() { return tokens_[_input->index()]; }
  size_t current_rule() const { return _ctx == nullptr ? size_t{RuleDeclaration} : _ctx->getRuleIndex(); }
  static antlr4::ParserRuleContext* parent_of(const antlr4::ParserRuleContext* rule) {
    return static_cast<antlr4::ParserRuleContext*>(rule->parent);
  }

  void close_scopes() {
    for (; !shadowed_.empty() && shadowed_.back().scope->stop != nullptr; shadowed_.pop_back()) {
      is_type_[shadowed_.back().name] = shadowed_.back().was_type;
    }
  }

  bool names_type(const Token& token) {
    if (!token.is_name()) return false;
    close_scopes();
    return is_type_[token.name->id];
  }

  void declare(const Token& name) {
    const antlr4::ParserRuleContext* owner = _ctx;
    while (owner->getRuleIndex() == RuleDeclarator) owner = parent_of(owner);
    if (owner->getRuleIndex() != RuleInitDeclarator) return bind(name, false);
    const auto* declaration = static_cast<const DeclarationContext*>(parent_of(owner));
    if (declaration->parent != nullptr && parent_of(declaration)->getRuleIndex() == RuleMembers) return;
    const std::vector<antlr4::Token*>& words = declaration->specifierList->words;
    bind(name, std::any_of(words.begin(), words.end(), [&](const antlr4::Token* word) {
           return tokens_[word->getTokenIndex()].word == Word::Typedef;
         }));
  }

  // A tag is a type name in C++, but mentioning it again must not hide a function such as `stat`.
  void declare_tag(const Token& name) {
    if (tags_.insert(name.name).second || (&name)[1].word == Word::LeftBrace) bind(name, true);
  }

  void bind(const Token& name, bool is_type) {
    if (names_type(name) == is_type) return;
    bool is_parameter = false;  // whose scope is the whole declaration, so as to cover a function's body
    for (const antlr4::ParserRuleContext* rule = _ctx; rule != nullptr; rule = parent_of(rule)) {
      const size_t kind = rule->getRuleIndex();
      is_parameter |= kind == RuleParameter;
      const bool is_loop = kind == RuleStatement && static_cast<const StatementContext*>(rule)->keyword != nullptr;
      if (kind == RuleBlock || is_loop || (is_parameter && kind == RuleDeclaration)) {
        shadowed_.push_back({rule, name.name->id, !is_type});
        break;
      }
    }
    is_type_[name.name->id] = is_type;
  }

  size_t type_of_name(size_t index) {
    if (!names_type(tokens_[index])) return Identifier;
    switch (current_rule()) {
      case RuleDeclarator:
      case RulePointer:
      case RuleRecord:
      case RuleEnumeration:
      case RuleEnumerator:
      case RulePostfix:
      case RuleDesignator:
        return Identifier;
      case RuleSpecifiers:
        return has_type(*static_cast<const SpecifiersContext*>(_ctx)) ? Identifier : TypeName;
      default:
        return converts(index) ? ConvertingType : TypeName;
    }
  }

  bool has_type(const SpecifiersContext& specifiers) const {
    return !specifiers.records.empty() || !specifiers.enumerations.empty() || !specifiers.typeofs.empty() ||
           std::any_of(specifiers.words.begin(), specifiers.words.end(), [&](const antlr4::Token* token) {
             const Word word = tokens_[token->getTokenIndex()].word;
             return word == Word::None || is_type_word(word);
           });
  }

  size_t type_of_word(size_t index) {
    const Word word = tokens_[index].word;
    if (word == Word::LeftParen && starts_type(index + 1)) return TypeParen;
    if (word == Word::LeftBrace) {
      const size_t rule = current_rule();
      if (rule == RuleRecord || rule == RuleMembers || rule == RuleEnumeration || rule == RuleEnumerators) {
        return MemberBrace;
      }
    } else if (word == Word::Sizeof || word == Word::Alignof) {
      if (tokens_[index + 1].word == Word::LeftParen && starts_type(index + 2)) return TypeOperator;
    } else if (word > Word::Void && word <= Word::Bool && current_rule() != RuleSpecifiers && converts(index)) {
      return ConvertingType;
    }
    size_t& type = word_types_[static_cast<size_t>(word)];
    if (type == 0) type = literal_type(word);
    return type;
  }

  size_t literal_type(Word word) const {
    const std::string literal = fmt::format("'{}'", spelling_of(word));
    for (size_t type = 1; type < Identifier; ++type) {
      if (getTokenNames()[type] == literal) return type;
    }
    return antlr4::Token::INVALID_TYPE;
  }

  bool starts_type(size_t index) {
    const Token& token = tokens_[index];
    if (token.kind == TokenKind::Attribute) return true;
    return (starts_declaration(token.word) || names_type(token)) && !converts(index);
  }

  // In C++, `T(x)` is an expression, unless it goes on like a declarator: `T (*f)(int)`, `T (*rows)[4]`.
  bool converts(size_t index) const {
    if (!dialect_.is_cpp() || tokens_[index + 1].word != Word::LeftParen) return false;
    if (tokens_[index].word == Word::Typeof || (index > 0 && tokens_[index - 1].word == Word::New)) return false;
    size_t at = index + 2;
    for (size_t depth = 1; depth > 0 && tokens_[at].kind != TokenKind::End; ++at) {
      if (tokens_[at].word == Word::LeftParen) ++depth;
      if (tokens_[at].word == Word::RightParen) --depth;
    }
    return tokens_[at].word != Word::LeftParen && tokens_[at].word != Word::LeftBracket;
  }

  std::string expectation();

  std::span<const Token> tokens_;
  std::vector<bool> is_type_;
  Dialect dialect_;
  std::array<size_t, 256> word_types_{};
  std::vector<Shadowed> shadowed_;
  std::set<const Name*> tags_;
  std::vector<const antlr4::ParserRuleContext*> open_rules_;
};

antlr4::Token* StopAtError::recoverInline(antlr4::Parser* parser) {
  static_cast<ScopedParser*>(parser)->report_syntax_error();
}

// The most likely thing to be missing.
std::string ScopedParser::expectation() {
  const antlr4::misc::IntervalSet expected = getExpectedTokens();
  if (expected.contains(size_t{Number})) return "an expression";
  if (expected.contains(size_t{TypeName}) && !expected.contains(size_t{Identifier})) return "a type";
  for (const Word word : {Word::Semicolon, Word::RightParen, Word::RightBracket, Word::RightBrace, Word::Colon}) {
    if (expected.contains(literal_type(word))) return fmt::format("`{}`", spelling_of(word));
  }
  if (expected.contains(size_t{Identifier})) return "a name";
  const size_t first = static_cast<size_t>(expected.getMinElement());
  if (first == 0 || first >= Identifier) return "something else";
  const std::string& literal = getTokenNames()[first];
  return fmt::format("`{}`", literal.substr(1, literal.size() - 2));
}

void ScopedParser::report_syntax_error() {
  const size_t index = _input->index();
  const Token& token = tokens_[index];
  const auto before = [&](size_t distance) { return index >= distance ? tokens_[index - distance] : Token(); };
  if (token.kind == TokenKind::End) {
    fail(before(1).range,
         fmt::format("the file ends too early; is a `}}` or `;` missing after `{}`?", before(1).text()));
  }
  if (token.kind == TokenKind::Stray) {
    const bool is_quote = token.text().ends_with('"') || token.text().ends_with('\'');
    fail(token.range, is_quote ? "this quote is not closed" : fmt::format("stray `{}`", token.text()));
  }
  // A name that is no type, where only a type would make sense.
  const bool starts_operand = token.kind == TokenKind::Identifier || token.kind == TokenKind::Number;
  for (const antlr4::ParserRuleContext* rule : open_rules_) {
    if (dialect_.is_cpp() && rule->getRuleIndex() == RuleMembers && rule->stop == nullptr &&
        tokens_[index + 1].word == Word::LeftParen) {
      refuse_real_cpp(token.range, "a member function");
    }
  }
  Token suspect;
  if (token.is_name() && expectation() == "a type") {
    suspect = token;
  } else if ((token.kind == TokenKind::Identifier || token.word == Word::Star) &&
             before(1).range.line == token.range.line) {
    suspect = before(1);
  }
  if (starts_operand && before(1).word == Word::RightParen && before(3).word == Word::LeftParen &&
      !before(4).is_name()) {
    suspect = before(2);
  }
  const std::string_view hint =
      dialect_.is_cpp() ? " (only C-style C++ is read; `clverify record` captures any other program)" : "";
  if (suspect.is_name() && !names_type(suspect)) {
    fail(suspect.range,
         fmt::format("`{}` is not a known type{}{}", suspect.text(), missing_define_advice(suspect.text()), hint));
  }
  fail(token.range, fmt::format("expected {} before `{}`{}", expectation(), token.text(), hint));
}

}  // namespace

std::vector<const ast::Declaration*> parse(std::span<const Token> tokens, std::vector<bool> type_names, Dialect dialect,
                                           ast::Arena& arena, const Deadline& deadline) {
  IndexStream stream;
  ScopedParser parser(stream, tokens, std::move(type_names), dialect);
  std::vector<const ast::Declaration*> declarations;
  while (const ast::Declaration* declaration = parser.next_declaration(arena)) {
    declarations.push_back(declaration);
    deadline.enforce();
  }
  return declarations;
}

}  // namespace clverify::frontend
