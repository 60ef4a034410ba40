// A question about mathematical integers: its variables, what they stand for, and formulas over them.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <vector>

#include "smt/integer/polynomial.h"
#include "smt/term.h"

namespace clverify::smt {

// An index in Problem's formulas. There is no negation: atoms have their opposites.
enum class Formula : uint32_t { True, False };

struct FormulaNode {
  enum class Kind : uint8_t { All, Any, Atom };

  Kind kind = Kind::All;
  std::vector<Formula> parts;
  Polynomial polynomial;  // an atom says that this lies in `allowed`
  Interval allowed;
};

using Factors = boost::container::small_vector<Variable, 4>;  // ascending; none is a product

struct VariableInfo {
  Interval range;
  Factors factors;                     // if it is a product
  Formula definition = Formula::True;  // always true, but only worth saying where the variable is used
  Factors inputs;                      // other variables that matter wherever this one does
  bool is_factor = false;
};

// A function of which polynomials say little or nothing. Equal arguments give equal results.
struct Application {
  enum class Kind : uint8_t {
    Unknown,     // a symbol, or a float operation
    Operation,   // a rare integer operation, on signed operands
    PowerOfTwo,  // of an exponent from 0 to 63
    BitAnd,      // of two natural numbers
  };

  Kind kind = Kind::Unknown;
  uint64_t function = 0;  // tells apart the functions of one kind
  std::vector<Polynomial> arguments;
  ir::Operation operation;
  Variable result = 0;
};

// It only grows, and nothing in it moves.
class Problem {
 public:
  Problem();

  Variable add_variable(Interval range);
  Variable variable_count() const { return static_cast<Variable>(variables_.size()); }
  const VariableInfo& info(Variable variable) const { return *variables_[variable]; }
  bool is_product(Variable variable) const { return !info(variable).factors.empty(); }
  void define(Variable variable, Formula definition) { variables_[variable]->definition = definition; }

  void expect_as_factor(Variable variable) { variables_[variable]->is_factor = true; }

  const std::vector<Variable>& products() const { return products_; }
  Factors factors_of(Variable variable) const;  // itself, unless it is a product
  std::optional<Variable> find_product(const Factors& factors) const;
  Polynomial multiply(const Polynomial& a, const Polynomial& b);

  // The product of all factors but one `factor`, if that is among them.
  std::optional<Polynomial> without_factor(Variable variable, Variable factor);

  // The result of an earlier, equal application, or else a new variable in `range`.
  Variable apply(Application application, Interval range);
  const std::deque<Application>& applications() const { return applications_; }

  const FormulaNode& node(Formula formula) const { return formulas_[static_cast<size_t>(formula)]; }
  Formula within(Polynomial polynomial, Interval allowed);
  Formula equal(const Polynomial& a, const Polynomial& b) { return within(a - b, Interval::point(0)); }
  Formula less(const Polynomial& a, const Polynomial& b) { return within(b - a, Interval::at_least(1)); }
  Formula at_most(const Polynomial& a, const Polynomial& b) { return within(b - a, Interval::at_least(0)); }
  Formula differ(const Polynomial& a, const Polynomial& b) { return any({less(a, b), less(b, a)}); }
  Formula all(const std::vector<Formula>& parts) { return combine(FormulaNode::Kind::All, parts); }
  Formula any(const std::vector<Formula>& parts) { return combine(FormulaNode::Kind::Any, parts); }

 private:
  using ApplicationKey = std::tuple<Application::Kind, uint64_t, std::vector<Polynomial>>;

  Variable product_of(Factors factors);
  Formula combine(FormulaNode::Kind kind, const std::vector<Formula>& parts);
  Formula add_formula(FormulaNode node);

  std::vector<std::unique_ptr<VariableInfo>> variables_;
  std::vector<Variable> products_;
  std::map<Factors, Variable> products_by_factors_;
  std::deque<Application> applications_;
  std::map<ApplicationKey, Variable> results_;
  std::deque<FormulaNode> formulas_;
};

}  // namespace clverify::smt
