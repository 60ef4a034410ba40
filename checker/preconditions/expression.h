// OpenCL C expressions over a launch's sizes and arguments, built as text and as a term at once. What is printed is
// therefore what was proved.
#pragma once

#include <span>
#include <string>

#include "smt/term.h"

namespace clverify::checker::preconditions {

// From loosest to tightest.
enum class Precedence : uint8_t { Conjunction, BitAnd, Equality, Ordering, Shift, Sum, Product, Operand };

struct Expression {
  smt::Term term = smt::Term::None;
  std::string text;
  bool is_signed = true;
  Precedence precedence = Precedence::Operand;
};

enum class Operator : uint8_t {
  Times,
  Over,
  Modulo,
  Plus,
  Minus,
  ShiftLeft,
  ShiftRight,
  AtMost,
  AtLeast,
  Above,
  Equals,
  BitAnd,
  And,
};

// An `int` if that holds it, and otherwise a `long`.
Expression number(smt::Terms& terms, int64_t value);

// As `number`, but spelt `INT_MAX / 4` or the like where that is its value.
Expression limit(smt::Terms& terms, int64_t value);

// With C's promotions and conversions.
Expression combine(smt::Terms& terms, const Expression& left, Operator op, const Expression& right);

// Computed in 64 bits.
Expression wide_product(smt::Terms& terms, int64_t scale, std::span<const Expression> factors);

}  // namespace clverify::checker::preconditions
