// How tightly C's binary operators bind, in code and in the condition of an `#if`.
#pragma once

#include "frontend/preprocess/token.h"

namespace clverify::frontend {

// From 1 for `||` to 10 for `*`; 0 for any other word.
constexpr int precedence_of(Word op) {
  switch (op) {
    case Word::LogicalOr:
      return 1;
    case Word::LogicalAnd:
      return 2;
    case Word::Bar:
      return 3;
    case Word::Caret:
      return 4;
    case Word::Ampersand:
      return 5;
    case Word::Equal:
    case Word::NotEqual:
      return 6;
    case Word::Less:
    case Word::Greater:
    case Word::LessEqual:
    case Word::GreaterEqual:
      return 7;
    case Word::ShiftLeft:
    case Word::ShiftRight:
      return 8;
    case Word::Plus:
    case Word::Minus:
      return 9;
    case Word::Star:
    case Word::Slash:
    case Word::Percent:
      return 10;
    default:
      return 0;
  }
}

}  // namespace clverify::frontend
