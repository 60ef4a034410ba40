// Drives Boost.Wave's macro expander.
//
// Wave hears of a macro only when its name first reaches Wave: in a call, in the body of a macro that Wave knows, or
// out of `##`. GNU's `args...` and `, ## __VA_ARGS__` are rewritten to standard forms on the way.
#include "frontend/preprocess/macros.h"

#include <fmt/core.h>

#include <algorithm>
#include <list>

#include "frontend/preprocess/predefined.h"

// Conditions resolve `__has_include` before they are expanded.
#define BOOST_WAVE_SUPPORT_HAS_INCLUDE 0
#include <boost/wave/cpp_throw.hpp>
#include <boost/wave/cpplexer/cpplexer_exceptions.hpp>
#include <boost/wave/util/file_position.hpp>
// Wave's expander relies on the headers above.
#include <boost/wave/util/cpp_macromap.hpp>

#include "frontend/preprocess/wave_token.h"

// Reads `defined NAME` or `defined(NAME)`. Wave's own reader is compiled for its own tokens only.
template <>
struct boost::wave::grammars::defined_grammar_gen<clverify::frontend::PastedTokens> {
  template <class Iterator, class List>
  static boost::spirit::classic::parse_info<Iterator> parse_operator_defined(Iterator at, const Iterator& end,
                                                                             List& name) {
    const auto advance = [&] {
      do ++at;
      while (at != end && at->is_space());
      return at == end ? T_EOI : token_id(*at);
    };
    const bool has_parenthesis = advance() == T_LEFTPAREN;
    if (has_parenthesis) advance();
    if (at == end) return {at, false};
    name.push_back(*at);
    if (has_parenthesis && advance() != T_RIGHTPAREN) return {at, false};
    return {++at, true};
  }
};

namespace clverify::frontend {
namespace {

namespace wave = boost::wave;

constexpr size_t kMaxMacroDepth = 256;
constexpr size_t kMaxHeldTokens = 1'000'000;  // in results and open arguments, blanks included
constexpr size_t kMaxExpansions = 1'000'000;  // during one call in the source
constexpr size_t kMaxMadeBytes = 16 << 20;    // by `#` and `##`, likewise

}  // namespace

// What Wave calls a context, and its hooks.
class Macros::Engine {
 public:
  using token_type = WaveToken;
  using string_type = std::string;
  using position_type = WavePosition;
  using token_sequence_type = std::list<WaveToken>;
  using lexer_type = PastedTokens;

  Engine(Macros& macros, Names& names, const Deadline& deadline)
      : macros_(macros), names_(names), deadline_(deadline), map_(*this) {}

  // The name's definition has changed.
  void update(const Name& name) {
    Entry& entry = macros_.entry_of(name);
    if (!entry.is_known_to_wave) return;
    entry.is_known_to_wave = false;
    if (!wave::util::impl::is_special_macroname(*this, name.text)) map_.remove_macro(name.text, WavePosition(), true);
    introduce(name);
    add_introduced();
  }

  bool expand(std::span<const Token> tokens, SourceRange site, bool is_condition, std::vector<Token>& out) {
    token_sequence_type input;
    for (const Token& token : tokens) append(input, token, token.range);
    add_introduced();
    map_.get_main_pos() = WavePosition(site);
    expansions_ = made_bytes_ = 0;
    token_sequence_type output;
    try {
      auto first = input.begin();
      map_.expand_whole_tokensequence(output, first, input.end(), is_condition, false);
    } catch (const wave::cpplexer::lexing_exception&) {
      fail(site, "this macro's argument has an ill-formed `\\u` escape");
    }
    return convert(output, site, !tokens.empty() && tokens.front().is_builtin, out);
  }

  Engine& derived() { return *this; }
  Engine& get_hooks() { return *this; }
  static size_t get_iteration_depth() { return 0; }
  static wave::language_support get_language() {
    return static_cast<wave::language_support>(wave::support_cpp2a | wave::support_option_va_opt);
  }

  template <class Iterator>
  bool expanding_function_like_macro(Engine& /*context*/, const WaveToken& name,
                                     const std::vector<WaveToken>& parameters, const token_sequence_type& /*body*/,
                                     const WaveToken& /*call*/, std::vector<token_sequence_type>& arguments,
                                     const Iterator& /*first*/, const Iterator& /*last*/) {
    if (name.name == nullptr) return false;  // `__VA_OPT__`
    // Wave would index a variadic argument that was left out.
    if (arguments.size() < parameters.size()) arguments.push_back({{wave::T_PLACEMARKER, "", WavePosition()}});
    size_t held = 0;
    for (const token_sequence_type& argument : arguments) held += argument.size();
    return descend(held);
  }
  bool expanding_object_like_macro(Engine& /*context*/, const WaveToken& /*name*/, const token_sequence_type& /*body*/,
                                   const WaveToken& /*call*/) {
    return descend(0);
  }
  void expanded_macro(Engine& /*context*/, token_sequence_type& result) {
    if (result.size() == 1 && result.front().name == counter_name_) {
      result.front() = {wave::T_PP_NUMBER, std::to_string(counter_++), WavePosition()};
    }
    for (WaveToken& token : result) {
      if (token.name != nullptr) continue;
      limit_text(token.get_value().size());
      if (wave::token_id(token) != wave::T_IDENTIFIER) continue;
      token.name = names_.intern(token.get_value());
      introduce(*token.name);
    }
    add_introduced();
    limit_tokens(result.size());
  }
  void rescanned_macro(Engine& /*context*/, const token_sequence_type& result) {
    held_tokens_.pop_back();
    limit_tokens(result.size());
  }
  template <class... Arguments>
  void defined_macro(const Arguments&... /*arguments*/) {}
  template <class... Arguments>
  void undefined_macro(const Arguments&... /*arguments*/) {}
  [[noreturn]] void throw_exception(Engine& /*context*/, const wave::cpp_exception& error) {
    const std::string_view cause = error.description();
    fail(site(), std::string(cause.substr(cause.find(": ") + 2)));  // without Wave's "error: "
  }

 private:
  SourceRange site() const { return map_.get_main_pos().range; }

  // Returns false, which tells Wave to go ahead.
  bool descend(size_t argument_tokens) {
    if (held_tokens_.size() > kMaxMacroDepth)
      fail(site(), fmt::format("macros nest deeper than the limit of {}", kMaxMacroDepth));
    if (++expansions_ > kMaxExpansions)
      fail(site(), fmt::format("this macro calls others more than the limit of {} times", kMaxExpansions));
    if (expansions_ % 1024 == 0) deadline_.enforce();
    limit_tokens(argument_tokens);
    held_tokens_.push_back(held_tokens_.back() + argument_tokens);
    return false;
  }

  void limit_tokens(size_t more) const {
    if (held_tokens_.back() + more > kMaxHeldTokens) {
      fail(site(), fmt::format("expanding this macro takes more than the limit of {} tokens", kMaxHeldTokens));
    }
  }

  void limit_text(size_t more) {
    made_bytes_ += more;
    if (made_bytes_ > kMaxMadeBytes) {
      fail(site(), fmt::format("this macro pastes or quotes more than the limit of {} MiB", kMaxMadeBytes >> 20));
    }
  }

  void append(token_sequence_type& list, const Token& token, SourceRange range) {
    if (token.has_space_before && !list.empty()) list.emplace_back(wave::T_SPACE, space_, SourceRange());
    list.emplace_back(wave_id_of(token.kind, token.word), token.name, range);
    if (token.kind == TokenKind::Identifier) introduce(*token.name);
  }

  void introduce(const Name& name) {
    Entry& entry = macros_.entry_of(name);
    if (!entry.is_known_to_wave && entry.definition) introduced_.push_back(&name);
    entry.is_known_to_wave = true;
  }

  void add_introduced() {
    while (!introduced_.empty()) {
      const Name& name = *introduced_.back();
      introduced_.pop_back();
      if (name.text != "__LINE__" && name.text != "__FILE__") add(name, *macros_.entry_of(name).definition);
    }
  }

  void add(const Name& name, Lexer definition) {
    const bool has_parameters = definition.peek() == '(';
    std::vector<WaveToken> parameters;
    const Name* variadic = has_parameters ? read_parameters(definition, parameters) : nullptr;
    token_sequence_type body = read_body(definition.rest_of_line(names_), has_parameters, variadic);
    try {
      map_.add_macro({wave::T_IDENTIFIER, &name, SourceRange()}, has_parameters, parameters, body, true);
    } catch (const wave::cpp_exception& error) {
      throw_exception(*this, error);
    }
  }

  // Returns the name by which the body knows the variadic arguments, if there are any.
  const Name* read_parameters(Lexer& lexer, std::vector<WaveToken>& parameters) {
    const Name* variadic = nullptr;
    Token token = lexer.next_on_line(names_);
    while (token.word != Word::RightParen) {
      const Token parameter = lexer.next_on_line(names_);
      if (parameter.word == Word::RightParen && parameters.empty()) break;
      token = lexer.next_on_line(names_);
      if (parameter.word == Word::Ellipsis) {
        variadic = names_.intern("__VA_ARGS__");
      } else if (token.word == Word::Ellipsis) {
        variadic = parameter.name;
        token = lexer.next_on_line(names_);
      }
      const bool continues = token.word == Word::Comma && variadic == nullptr;
      if ((variadic == nullptr && parameter.kind != TokenKind::Identifier) ||
          (!continues && token.word != Word::RightParen)) {
        fail(parameter.range, "this macro's parameter list is ill-formed");
      }
      parameters.emplace_back(variadic == nullptr ? wave::T_IDENTIFIER : wave::T_ELLIPSIS,
                              variadic == nullptr ? parameter.name : names_.intern(" ..."), SourceRange());
    }
    return variadic;
  }

  token_sequence_type read_body(const std::vector<Token>& tokens, bool has_parameters, const Name* variadic) {
    token_sequence_type body;
    for (size_t at = 0; at < tokens.size(); ++at) {
      Token token = tokens[at];
      if (token.word == Word::Comma && at + 2 < tokens.size() && tokens[at + 1].word == Word::DoubleHash &&
          tokens[at + 2].name == variadic) {
        body.emplace_back(wave::T_IDENTIFIER, names_.intern("__VA_OPT__"), SourceRange());
        body.emplace_back(wave::T_LEFTPAREN, names_.intern("("), SourceRange());
        body.emplace_back(wave::T_COMMA, token.name, SourceRange());
        body.emplace_back(wave::T_RIGHTPAREN, names_.intern(")"), SourceRange());
        ++at;
        continue;
      }
      if (token.name == variadic && at > 1 && tokens[at - 2].word == Word::Comma &&
          tokens[at - 1].word == Word::DoubleHash)
        token.has_space_before = false;
      if (token.name == variadic) token.name = names_.intern("__VA_ARGS__");
      // A string keeps its place, so that a kernel inside it is reported at its own lines.
      append(body, token, token.kind == TokenKind::String && !token.is_builtin ? token.range : SourceRange());
      if (token.word == Word::DoubleHash) body.back().set_token_id(wave::T_POUND_POUND);
      if (token.word == Word::Hash && has_parameters) body.back().set_token_id(wave::T_POUND);
    }
    return body;
  }

  bool convert(const token_sequence_type& list, SourceRange site, bool is_builtin, std::vector<Token>& out) {
    bool has_space_before = false;
    bool awaits_arguments = false;
    for (const WaveToken& made : list) {
      if (made.is_space()) {
        has_space_before |= wave::token_id(made) == wave::T_SPACE;
        continue;
      }
      if (wave::token_id(made) == wave::T_PLACEMARKER || wave::token_id(made) == wave::T_EOI) continue;
      Token& token = out.emplace_back();
      token.name = made.name != nullptr ? made.name : names_.intern(made.get_value());
      token.kind = wave::token_id(made) == wave::T_IDENTIFIER ? TokenKind::Identifier : scan_token(token.text()).first;
      token.word = token.name->word;
      token.range = made.get_position().range.file != nullptr ? made.get_position().range : site;
      token.has_space_before = std::exchange(has_space_before, false);
      token.is_builtin = is_builtin;
      awaits_arguments = wave::token_id(made) == wave::T_IDENTIFIER && macros_.takes_arguments(*token.name);
    }
    return awaits_arguments;
  }

  Macros& macros_;
  Names& names_;
  const Deadline& deadline_;
  wave::util::macromap<Engine> map_;
  const Name* space_ = names_.intern(" ");
  const Name* counter_name_ = names_.intern(kCounterValue);
  size_t counter_ = 0;
  std::vector<const Name*> introduced_;
  std::vector<size_t> held_tokens_ = {0};  // the running total, for each open call
  size_t expansions_ = 0;
  size_t made_bytes_ = 0;
};

Macros::Macros(Names& names, Dialect dialect, const Deadline& deadline)
    : dialect_(dialect), engine_(std::make_unique<Engine>(*this, names, deadline)) {}

Macros::~Macros() = default;

void Macros::define(const Name& name, const Lexer& definition) {
  entry_of(name).definition = definition;
  engine_->update(name);
}

void Macros::undefine(const Name& name) {
  entry_of(name).definition.reset();
  engine_->update(name);
}

void Macros::save(const Name& name) { saved_[&name].push_back(entry_of(name).definition); }

void Macros::restore(const Name& name) {
  std::vector<std::optional<Lexer>>& definitions = saved_[&name];
  if (definitions.empty()) return;
  entry_of(name).definition = definitions.back();
  definitions.pop_back();
  engine_->update(name);
}

bool Macros::expand(std::span<const Token> tokens, SourceRange site, std::vector<Token>& out) {
  return engine_->expand(tokens, site, false, out);
}

std::vector<Token> Macros::expand_condition(std::span<const Token> tokens, SourceRange site) {
  std::vector<Token> out;
  engine_->expand(tokens, site, true, out);
  return out;
}

Macros::Entry& Macros::look_up(const Name& name) {
  if (name.id >= entries_.size()) entries_.resize(size_t{name.id} * 2 + 1);
  Entry& entry = entries_[name.id];
  entry.is_looked_up = true;
  if (const std::optional<std::string> definition = predefined_macro(name.text, dialect_)) {
    entry.definition.emplace(predefined_texts_.emplace_back(*definition, nullptr, true));
  }
  return entry;
}

}  // namespace clverify::frontend
