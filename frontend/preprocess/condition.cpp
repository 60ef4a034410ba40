// Evaluates the condition of an `#if` as GCC does: in 64 bits, which wrap around.
//
// Boost.Wave's evaluator is not used, because it traps on `INT64_MIN / -1` and takes `~` of a comparison for `!`.
#include "frontend/preprocess/condition.h"

#include <fmt/core.h>

#include <utility>

#include "frontend/preprocess/literal.h"
#include "frontend/preprocess/precedence.h"

namespace clverify::frontend {
namespace {

constexpr size_t kMaxConditionDepth = 256;

struct Integer {
  uint64_t bits = 0;
  bool is_unsigned = false;

  bool is_negative() const { return !is_unsigned && bits > INT64_MAX; }
  uint64_t magnitude() const { return is_negative() ? -bits : bits; }
};

Integer truth_of(bool holds) { return {holds ? 1U : 0U}; }

bool is_less(Integer a, Integer b) { return a.is_negative() != b.is_negative() ? a.is_negative() : a.bits < b.bits; }

// A negative count shifts the other way.
Integer shifted(Integer value, Integer count, bool is_leftward) {
  const uint64_t places = count.magnitude();
  if (is_leftward != count.is_negative()) return {places < 64 ? value.bits << places : 0, value.is_unsigned};
  const uint64_t sign = value.is_negative() ? UINT64_MAX : 0;
  return {(places < 64 ? (value.bits ^ sign) >> places : 0) ^ sign, value.is_unsigned};
}

uint64_t divided(Integer a, Integer b, bool wants_remainder) {
  if (b.bits == 0) return 0;
  const uint64_t size = wants_remainder ? a.magnitude() % b.magnitude() : a.magnitude() / b.magnitude();
  return a.is_negative() != (b.is_negative() && !wants_remainder) ? -size : size;
}

Integer combined(Word op, Integer a, Integer b) {
  if (op == Word::ShiftLeft || op == Word::ShiftRight) return shifted(a, b, op == Word::ShiftLeft);
  const bool is_unsigned = a.is_unsigned = b.is_unsigned = a.is_unsigned || b.is_unsigned;
  // clang-format off
  switch (op) {
    case Word::LogicalOr: return truth_of(a.bits != 0 || b.bits != 0);
    case Word::LogicalAnd: return truth_of(a.bits != 0 && b.bits != 0);
    case Word::Equal: return truth_of(a.bits == b.bits);
    case Word::NotEqual: return truth_of(a.bits != b.bits);
    case Word::Less: return truth_of(is_less(a, b));
    case Word::Greater: return truth_of(is_less(b, a));
    case Word::LessEqual: return truth_of(!is_less(b, a));
    case Word::GreaterEqual: return truth_of(!is_less(a, b));
    case Word::Bar: return {a.bits | b.bits, is_unsigned};
    case Word::Caret: return {a.bits ^ b.bits, is_unsigned};
    case Word::Ampersand: return {a.bits & b.bits, is_unsigned};
    case Word::Plus: return {a.bits + b.bits, is_unsigned};
    case Word::Minus: return {a.bits - b.bits, is_unsigned};
    case Word::Star: return {a.bits * b.bits, is_unsigned};
    default: return {divided(a, b, op == Word::Percent), is_unsigned};
  }
  // clang-format on
}

// `counts` is false in an operand that `&&`, `||` or `?:` skips, where a zero divisor is no error.
class ConditionReader {
 public:
  ConditionReader(std::span<const Token> tokens, SourceRange directive) : rest_(tokens), directive_(directive) {}

  bool holds() {
    const Integer value = conditional(true, 0);
    if (!rest_.empty()) refuse("is ill-formed");
    return value.bits != 0;
  }

 private:
  [[noreturn]] void refuse(std::string_view problem) const {
    fail(directive_, fmt::format("the condition of this `#if` {}", problem));
  }

  const Token& take() {
    if (rest_.empty()) refuse("is ill-formed");
    return std::exchange(rest_, rest_.subspan(1)).front();
  }

  Word next_word() const { return rest_.empty() ? Word::None : rest_.front().word; }

  void expect(Word word) {
    if (take().word != word) refuse("is ill-formed");
  }

  Integer conditional(bool counts, size_t depth) {
    const Integer test = binary(1, counts, depth);
    if (next_word() != Word::Question) return test;
    take();
    const Integer first = conditional(counts && test.bits != 0, depth + 1);
    expect(Word::Colon);
    const Integer second = conditional(counts && test.bits == 0, depth + 1);
    return {test.bits != 0 ? first.bits : second.bits, first.is_unsigned || second.is_unsigned};
  }

  // Takes the operators that bind at least as tightly as `lowest`.
  Integer binary(int lowest, bool counts, size_t depth) {
    Integer left = unary(counts, depth);
    while (precedence_of(next_word()) >= lowest) {
      const Word op = take().word;
      const bool is_skipped = op == (left.bits != 0 ? Word::LogicalOr : Word::LogicalAnd);
      const Integer right = binary(precedence_of(op) + 1, counts && !is_skipped, depth);
      if (counts && right.bits == 0 && (op == Word::Slash || op == Word::Percent)) refuse("divides by zero");
      left = combined(op, left, right);
    }
    return left;
  }

  Integer unary(bool counts, size_t depth) {
    if (depth > kMaxConditionDepth) refuse(fmt::format("nests deeper than the limit of {}", kMaxConditionDepth));
    const Token& token = take();
    const Word word = token.word;
    if (word == Word::LeftParen) {
      const Integer inner = conditional(counts, depth + 1);
      expect(Word::RightParen);
      return inner;
    }
    if (word != Word::Not && word != Word::Tilde && word != Word::Minus && word != Word::Plus) return leaf(token);
    const Integer operand = unary(counts, depth + 1);
    if (word == Word::Not) return truth_of(operand.bits == 0);
    if (word == Word::Plus) return operand;
    return {word == Word::Minus ? -operand.bits : ~operand.bits, operand.is_unsigned};
  }

  Integer leaf(const Token& token) const {
    if (token.kind == TokenKind::Identifier) return truth_of(token.text() == "true");
    if (token.kind == TokenKind::Character) return {static_cast<uint64_t>(int64_t{read_character(token)})};
    if (token.kind != TokenKind::Number) refuse("is ill-formed");
    const NumberLiteral number = read_number(token);
    if (number.is_float) refuse("has a floating-point number");
    return {number.bits, number.has_unsigned_suffix || number.bits > INT64_MAX};
  }

  std::span<const Token> rest_;
  SourceRange directive_;
};

}  // namespace

bool condition_holds(std::span<const Token> tokens, SourceRange directive) {
  return ConditionReader(tokens, directive).holds();
}

}  // namespace clverify::frontend
