// An index as its author thought of it: `y * width + x` has the digits y, of stride `width`, and x, of stride 1.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <vector>

#include "checker/preconditions/vocabulary.h"

namespace clverify::checker::preconditions {

// A positive number times sizes and arguments.
struct Monomial {
  int64_t scale = 1;
  std::vector<Expression> factors;  // sorted by their text

  Monomial times(const smt::Terms& terms, const Expression& factor) const;
};

struct Digit {
  Monomial stride;
  smt::Term index = smt::Term::None;  // None for a part that is the same for all work-items
  std::optional<Expression> extent;   // what the index stays below
};

// This only guides proposals, so it takes casts to lose nothing and every number to be positive.
class DigitReader {
 public:
  // Comparisons among `conditions` give extents.
  DigitReader(const Vocabulary& vocabulary, std::span<const smt::Term> conditions);

  // The term itself is taken apart even if a condition gives it an extent.
  std::vector<Digit> digits_of(smt::Term term) const;

 private:
  void read(smt::Term term, const Monomial& stride, unsigned depth, std::vector<Digit>& digits) const;
  bool read_parts(smt::Term term, const Monomial& stride, unsigned depth, std::vector<Digit>& digits) const;
  std::optional<Expression> own_extent(smt::Term term) const;

  const Vocabulary& vocabulary_;
  smt::Terms& terms_;
  std::map<smt::Term, Expression> guarded_;
};

// The exact product in what `mul24` expands to.
std::optional<smt::Term> product_of_mul24(const smt::Terms& terms, smt::Term term);

}  // namespace clverify::checker::preconditions
