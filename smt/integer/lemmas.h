// Truths about products and applications, which the linear system does not know until a point breaks them.
#pragma once

#include <optional>
#include <vector>

#include "smt/integer/arithmetic.h"
#include "smt/integer/case.h"
#include "smt/integer/elimination.h"

namespace clverify::smt {

inline constexpr unsigned kMaxScalingRounds = 6;
inline constexpr Integer kFewValues = 33;  // so few that each is tried

// What one branch of the search has tried, so that it does not try for ever.
struct Attempts {
  std::vector<Polynomial> cofactors;
  unsigned scalings = 0;
  unsigned digits = 0;
  unsigned guesses = 0;
};

// Products of two known inequalities that the point breaks, and that need no new variable.
std::vector<Fact> broken_scalings(const System& system, const Point& point);

// Whether scalings alone show that the polynomial stays in `allowed`.
bool is_confined_by_scalings(const System& system, const Polynomial& polynomial, Interval allowed);

// Splits on whether the cofactor `y - z` in `(y - z) * w + ...` is 0. Unless `is_thorough`, it looks only at
// differences in equations.
std::optional<Fact> cofactor_split(const System& system, bool is_thorough, Attempts& attempts);

// Splits on whether a product wraps.
std::optional<Fact> wrap_split(const Case& current, const Arithmetic& arithmetic);

std::optional<Variable> broken_product(const System& system, const Point& point);

// Splits on the value of a factor.
std::optional<Fact> factor_split(const System& system, const Point& point, Variable product, Attempts& attempts);

// That two applications which the point gives equal arguments have equal results.
std::optional<Fact> broken_congruence(const Case& current, const Point& point);

const Application* broken_application(const Case& current, const Point& point);

// Splits on the exponent of a power of two whose value is still open.
std::optional<Fact> power_split(const Case& current);

// Gives a BitAnd or an Operation its value, after a split on an argument if need be.
std::optional<Fact> application_split(const Case& current, const Point& point, const Application& application,
                                      Arithmetic& arithmetic, Attempts& attempts);

// Splits on each value of `polynomial` if it has few, and otherwise around `likely`, which counts as a guess.
std::optional<Fact> value_split(const System& system, const Polynomial& polynomial, Integer likely, Attempts& attempts);

}  // namespace clverify::smt
