// A conjunction of terms as a problem about mathematical integers.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "smt/circuit.h"
#include "smt/integer/arithmetic.h"
#include "smt/integer/case.h"
#include "smt/solver.h"

namespace clverify::smt {

// The value of a variable in a solution, or nullopt if the solution does not depend on it.
using Valuation = std::function<std::optional<Integer>(Variable)>;

class Translation {
 public:
  // The circuit's roots are the conjuncts. Throws TooHard.
  Translation(const Terms& terms, Circuit& circuit, Work& work);
  Translation(const Translation&) = delete;
  Translation& operator=(const Translation&) = delete;

  uint32_t size() const { return circuit_.size(); }
  Problem& problem() { return problem_; }
  Arithmetic& arithmetic() { return arithmetic_; }
  const Case& root() const { return root_; }
  const std::vector<Formula>& conjuncts() const { return conjuncts_; }

  // The model that a solution stands for, if it makes the conjuncts true. Float operations take the values that the
  // solution gives them if `trusts_floats`, and are otherwise computed.
  std::optional<Model> model_of(const Valuation& valuation, bool trusts_floats);

 private:
  using Gate = Circuit::Gate;

  struct Translated {
    std::optional<Polynomial> congruent;
    std::array<std::optional<Polynomial>, 2> exact;  // unsigned and signed
    std::array<std::optional<Formula>, 2> formula;   // that it is false, and that it is true
    std::optional<Variable> unknown;                 // for a symbol or a float operation
    bool is_conjunct = false;
    bool is_factor = false;  // it is part of a factor of some product
  };

  Formula formula(Gate gate, bool truth);
  Formula translate_formula(Gate gate, bool truth);
  Formula translate_equality(Gate a, Gate b, bool truth);
  std::optional<Formula> has_at_most_one_bit(Gate conjunction);
  Formula within(const Polynomial& polynomial, Interval allowed);

  Polynomial exact(Gate gate, bool is_signed);
  Polynomial congruent(Gate gate, bool prefers_signed);  // to the value, modulo 2^width
  bool stays_in(const Polynomial& value, Interval allowed);
  Polynomial wrapped(Polynomial value, unsigned width, bool is_signed);
  Polynomial translate_number(Gate gate, bool prefers_signed);
  Polynomial translate_application(Gate gate, bool prefers_signed);
  Polynomial translate_choice(Gate gate, bool prefers_signed);
  Polynomial translate_bitwise(Gate gate, bool prefers_signed);
  Polynomial translate_shift(Gate gate, bool prefers_signed);
  Polynomial translate_leading_zeros(Gate operand);
  Polynomial factor(Gate gate, bool prefers_signed);
  Interval range(Gate gate, bool is_signed) const;

  const Terms& terms_;
  Circuit& circuit_;
  Work& work_;
  Problem problem_;
  Case root_;
  Arithmetic arithmetic_;
  std::vector<Translated> gates_;
  std::vector<Formula> conjuncts_;
  std::map<Symbol, bool> signed_symbols_;
  unsigned depth_ = 0;
  unsigned failed_probes_ = 0;
};

}  // namespace clverify::smt
