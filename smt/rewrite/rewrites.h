// The rules by which terms simplify as they are built.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string_view>

#include "smt/term.h"

namespace clverify::smt {

// An operation and its operands. A constant operand of a commutative operation is the second.
struct Shape {
  ir::Op op = ir::Op::Add;
  unsigned width = 0;  // of the result
  Term a = Term::None;
  Term b = Term::None;
  Term c = Term::None;
};

// The shape of a term, if `op` made it.
std::optional<Shape> match(const Terms& terms, Term term, ir::Op op);

// A term that is `operand op constant`.
struct WithConstant {
  Term operand = Term::None;
  uint64_t constant = 0;
};
std::optional<WithConstant> match_with_constant(const Terms& terms, Term term, ir::Op op);

// Whether one truth value is the negation of the other, by their form.
bool are_opposite(const Terms& terms, Term a, Term b);

// a - b, if a summand of one cancels a summand of the other.
std::optional<Term> cancelled_difference(Terms& terms, Term a, Term b);

using Rewritten = std::optional<Term>;

struct Rewrite {
  std::string_view name;
  uint64_t ops = 0;  // the set of operations that it is tried on
  Rewritten (*apply)(Terms& terms, const Shape& shape) = nullptr;
};

template <class... Ops>
constexpr uint64_t op_set(Ops... ops) {
  return ((uint64_t{1} << static_cast<unsigned>(ops)) | ...);
}

std::span<const Rewrite> arithmetic_rewrites();
std::span<const Rewrite> bit_rewrites();
std::span<const Rewrite> comparison_rewrites();
std::span<const Rewrite> logic_rewrites();

inline std::array<std::span<const Rewrite>, 4> all_rewrites() {
  return {arithmetic_rewrites(), bit_rewrites(), comparison_rewrites(), logic_rewrites()};
}

// The result of the first rule that fires.
Rewritten rewrite(Terms& terms, const Shape& shape);

}  // namespace clverify::smt
