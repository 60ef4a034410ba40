// Hands the condition of an `#if` to Boost.Wave's evaluator.
#include "frontend/preprocess/condition.h"

#include <fmt/core.h>

#define BOOST_WAVE_SUPPORT_HAS_INCLUDE 0
#include <boost/wave/cpp_exceptions.hpp>
#include <boost/wave/cpplexer/cpp_lex_token.hpp>
#include <boost/wave/grammars/cpp_expression_grammar_gen.hpp>

#include "frontend/preprocess/literal.h"

namespace clverify::frontend {
namespace {

using ConditionToken = boost::wave::cpplexer::lex_token<>;
using ConditionGrammar = boost::wave::grammars::expression_grammar_gen<ConditionToken>;

// Wave's evaluator recurses, with large frames.
constexpr size_t kMaxConditionDepth = 64;

boost::wave::token_id operator_id_of(const Token& token) {
  namespace wave = boost::wave;
  // clang-format off
  constexpr std::pair<Word, wave::token_id> kOperators[] = {
      {Word::LeftParen, wave::T_LEFTPAREN}, {Word::RightParen, wave::T_RIGHTPAREN}, {Word::Not, wave::T_NOT},
      {Word::LogicalAnd, wave::T_ANDAND}, {Word::LogicalOr, wave::T_OROR}, {Word::Equal, wave::T_EQUAL},
      {Word::NotEqual, wave::T_NOTEQUAL}, {Word::Less, wave::T_LESS}, {Word::Greater, wave::T_GREATER},
      {Word::LessEqual, wave::T_LESSEQUAL}, {Word::GreaterEqual, wave::T_GREATEREQUAL}, {Word::Plus, wave::T_PLUS},
      {Word::Minus, wave::T_MINUS}, {Word::Star, wave::T_STAR}, {Word::Slash, wave::T_DIVIDE},
      {Word::Percent, wave::T_PERCENT}, {Word::ShiftLeft, wave::T_SHIFTLEFT}, {Word::ShiftRight, wave::T_SHIFTRIGHT},
      {Word::Ampersand, wave::T_AND}, {Word::Bar, wave::T_OR}, {Word::Caret, wave::T_XOR},
      {Word::Tilde, wave::T_COMPL}, {Word::Question, wave::T_QUESTION_MARK}, {Word::Colon, wave::T_COLON},
  };
  // clang-format on
  for (const auto& [word, id] : kOperators) {
    if (word == token.word) return id;
  }
  fail(token.range, fmt::format("`{}` cannot stand in the condition of an `#if`", token.text()));
}

// Numbers are respelled in decimal, because Wave knows fewer forms of them.
ConditionToken condition_token(const Token& token) {
  const ConditionToken::position_type nowhere;
  std::string digits = token.text() == "true" ? "1" : "0";
  if (token.kind == TokenKind::Number) {
    const NumberLiteral number = read_number(token);
    if (number.is_float) fail(token.range, "the condition of an `#if` cannot have a floating-point number");
    digits = fmt::format("{}{}", number.bits, number.has_unsigned_suffix || number.bits > INT64_MAX ? "u" : "");
  } else if (token.kind == TokenKind::Character) {
    digits = std::to_string(static_cast<uint32_t>(read_character(token)));
  } else if (token.kind != TokenKind::Identifier || token.word == Word::LogicalAnd || token.word == Word::LogicalOr ||
             token.word == Word::Not) {
    return {operator_id_of(token), "", nowhere};
  }
  return {boost::wave::T_INTLIT, digits.c_str(), nowhere};
}

void limit_nesting(std::span<const Token> tokens, SourceRange directive) {
  size_t parentheses = 0;
  size_t choices = 0;
  size_t prefixes = 0;
  for (const Token& token : tokens) {
    if (token.word == Word::LeftParen) ++parentheses;
    if (token.word == Word::RightParen && parentheses > 0) --parentheses;
    if (token.word == Word::Question) ++choices;
    prefixes = token.kind == TokenKind::Punctuator && token.word != Word::RightParen ? prefixes + 1 : 0;
    if (std::max({parentheses, choices, prefixes}) > kMaxConditionDepth) {
      fail(directive, fmt::format("this condition nests deeper than the limit of {}", kMaxConditionDepth));
    }
  }
}

}  // namespace

bool condition_holds(std::span<const Token> tokens, SourceRange directive) {
  limit_nesting(tokens, directive);
  ConditionGrammar::token_sequence_type list;
  for (const Token& token : tokens) list.push_back(condition_token(token));
  boost::wave::grammars::value_error status = boost::wave::grammars::error_noerror;
  bool holds = false;
  try {
    holds = ConditionGrammar::evaluate(list.begin(), list.end(), ConditionToken::position_type(), true, status);
  } catch (const boost::wave::cpp_exception&) {
    fail(directive, "the condition of this `#if` is ill-formed");
  }
  if ((status & boost::wave::grammars::error_division_by_zero) != 0) {
    fail(directive, "the condition of this `#if` divides by zero");
  }
  return holds;
}

}  // namespace clverify::frontend
