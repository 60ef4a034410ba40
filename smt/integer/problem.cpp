#include "smt/integer/problem.h"

#include "smt/work.h"

namespace clverify::smt {
namespace {

constexpr size_t kMaxProductFactors = 12;
constexpr size_t kMaxProductSummands = 1024;
constexpr size_t kMaxFlattenedParts = 32;  // copying more would make long chains quadratic

}  // namespace

Problem::Problem() {
  add_formula({FormulaNode::Kind::All});
  add_formula({FormulaNode::Kind::Any});
}

Variable Problem::add_variable(Interval range) {
  variables_.push_back(std::make_unique<VariableInfo>(VariableInfo{range}));
  return variable_count() - 1;
}

Factors Problem::factors_of(Variable variable) const {
  return is_product(variable) ? info(variable).factors : Factors{variable};
}

Variable Problem::product_of(Factors factors) {
  if (factors.size() == 1) return factors.front();
  if (factors.size() > kMaxProductFactors) throw TooHard();
  std::sort(factors.begin(), factors.end());
  const auto [entry, is_new] = products_by_factors_.try_emplace(factors, variable_count());
  if (is_new) {
    Interval range = Interval::point(1);
    for (const Variable factor : factors) {
      range = range * info(factor).range;
      variables_[factor]->is_factor = true;
    }
    products_.push_back(add_variable(range));
    variables_.back()->inputs = factors;
    variables_.back()->factors = std::move(factors);
  }
  return entry->second;
}

std::optional<Variable> Problem::find_product(const Factors& factors) const {
  const auto found = products_by_factors_.find(factors);
  return found == products_by_factors_.end() ? std::nullopt : std::optional(found->second);
}

Polynomial Problem::multiply(const Polynomial& a, const Polynomial& b) {
  if (a.summands.size() * b.summands.size() > kMaxProductSummands) throw TooHard();
  Polynomial result = b * a.constant;
  for (const Summand& left : a.summands) {
    result.add(left.variable, exact_product(left.factor, b.constant));
    for (const Summand& right : b.summands) {
      Factors factors = factors_of(left.variable);
      for (const Variable factor : factors_of(right.variable)) factors.push_back(factor);
      result.add(product_of(std::move(factors)), exact_product(left.factor, right.factor));
    }
  }
  return result;
}

std::optional<Polynomial> Problem::without_factor(Variable variable, Variable factor) {
  Factors factors = factors_of(variable);
  const auto found = std::find(factors.begin(), factors.end(), factor);
  if (found == factors.end()) return std::nullopt;
  factors.erase(found);
  return factors.empty() ? Polynomial::number(1) : Polynomial::of(product_of(std::move(factors)));
}

Variable Problem::apply(Application application, Interval range) {
  const auto [entry, is_new] =
      results_.try_emplace({application.kind, application.function, application.arguments}, variable_count());
  if (is_new) {
    application.result = add_variable(range);
    for (const Polynomial& argument : application.arguments) {
      for (const Summand& summand : argument.summands) variables_.back()->inputs.push_back(summand.variable);
    }
    applications_.push_back(std::move(application));
  }
  return entry->second;
}

Formula Problem::within(Polynomial polynomial, Interval allowed) {
  allowed = polynomial.make_primitive(allowed);
  if (polynomial.is_constant()) return allowed.contains(0) ? Formula::True : Formula::False;
  if (allowed.is_empty()) return Formula::False;
  return add_formula({FormulaNode::Kind::Atom, {}, std::move(polynomial), allowed});
}

Formula Problem::combine(FormulaNode::Kind kind, const std::vector<Formula>& parts) {
  const Formula decisive = kind == FormulaNode::Kind::All ? Formula::False : Formula::True;
  std::vector<Formula> flat;
  for (const Formula part : parts) {
    if (part == decisive) return decisive;
    if (const FormulaNode& inner = node(part); inner.kind == kind && inner.parts.size() <= kMaxFlattenedParts) {
      flat.insert(flat.end(), inner.parts.begin(), inner.parts.end());
    } else {
      flat.push_back(part);
    }
  }
  if (flat.empty()) return decisive == Formula::True ? Formula::False : Formula::True;
  return flat.size() == 1 ? flat.front() : add_formula({kind, std::move(flat)});
}

Formula Problem::add_formula(FormulaNode node) {
  formulas_.push_back(std::move(node));
  return static_cast<Formula>(formulas_.size() - 1);
}

}  // namespace clverify::smt
