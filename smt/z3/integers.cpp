// A translated problem in SMT-LIB. Bitwise operations keep only their bounds, so a solution may not be a model.
#include <fmt/format.h>

#include <set>

#include "smt/z3/rungs.h"

namespace clverify::smt {
namespace {

std::string integer_text(Integer value) { return value < 0 ? fmt::format("(- {})", -value) : fmt::format("{}", value); }

std::string bounds_text(const std::string& value, Interval allowed) {
  if (allowed.is_point()) return fmt::format("(= {} {})", value, integer_text(allowed.low));
  return fmt::format("(and {} {})",
                     allowed.has_low() ? fmt::format("(<= {} {})", integer_text(allowed.low), value) : "true",
                     allowed.has_high() ? fmt::format("(<= {} {})", value, integer_text(allowed.high)) : "true");
}

// Writes only what the conjuncts reach.
class IntegerScript {
 public:
  IntegerScript(const Problem& problem, const std::vector<Formula>& conjuncts) : problem_(problem) {
    std::map<Variable, const Application*> applications;
    for (const Application& application : problem.applications()) applications[application.result] = &application;
    for (const Formula conjunct : conjuncts) require(name(conjunct));
    while (!unwritten_variables_.empty() || !unwritten_formulas_.empty()) {
      if (!unwritten_formulas_.empty()) {
        const Formula formula = unwritten_formulas_.back();
        unwritten_formulas_.pop_back();
        formulas_[formula] = formula_text(problem.node(formula));
        continue;
      }
      const Variable variable = unwritten_variables_.back();
      unwritten_variables_.pop_back();
      describe(variable);
      if (const auto found = applications.find(variable); found != applications.end()) describe(*found->second);
    }
  }

  const std::set<Variable>& variables() const { return variables_; }

  std::string text() const {
    std::string script = fmt::format("{}", fmt::join(functions_, ""));
    for (const Variable variable : variables_) script += fmt::format("(declare-const v{} Int)\n", variable);
    for (const auto& [formula, body] : formulas_) {
      script += fmt::format("(define-fun f{} () Bool {})\n", static_cast<uint32_t>(formula), body);
    }
    return script + assertions_;
  }

 private:
  void require(const std::string& condition) { assertions_ += fmt::format("(assert {})\n", condition); }

  std::string name(Variable variable) {
    if (variables_.insert(variable).second) unwritten_variables_.push_back(variable);
    return fmt::format("v{}", variable);
  }

  std::string name(Formula formula) {
    if (formulas_.try_emplace(formula).second) unwritten_formulas_.push_back(formula);
    return fmt::format("f{}", static_cast<uint32_t>(formula));
  }

  std::string polynomial_text(const Polynomial& polynomial) {
    std::string sum = "(+ " + integer_text(polynomial.constant);
    for (const Summand& x : polynomial.summands)
      sum += fmt::format(" (* {} {})", integer_text(x.factor), name(x.variable));
    return sum + ")";
  }

  std::string formula_text(const FormulaNode& node) {
    if (node.kind == FormulaNode::Kind::Atom) return bounds_text(polynomial_text(node.polynomial), node.allowed);
    std::string combination = node.kind == FormulaNode::Kind::All ? "(and true" : "(or false";
    for (const Formula part : node.parts) combination += " " + name(part);
    return combination + ")";
  }

  void describe(Variable variable) {
    const VariableInfo& info = problem_.info(variable);
    require(bounds_text(name(variable), info.range));
    if (info.definition != Formula::True) require(name(info.definition));
    if (info.factors.empty()) return;
    std::string factors;
    for (const Variable factor : info.factors) factors += " " + name(factor);
    require(fmt::format("(= {} (*{}))", name(variable), factors));
  }

  void describe(const Application& application) {
    if (application.arguments.empty()) return;
    const std::string result = name(application.result);
    std::string arguments;
    std::string sorts;
    for (const Polynomial& argument : application.arguments) {
      arguments += " " + polynomial_text(argument);
      sorts += " Int";
    }
    if (application.kind == Application::Kind::PowerOfTwo) {
      std::string cases;
      for (unsigned exponent = 0; exponent < bit_length(problem_.info(application.result).range.high); ++exponent) {
        cases += fmt::format(" (and (={} {}) (= {} {}))", arguments, exponent, result, power_of_two(exponent));
      }
      require(fmt::format("(or{})", cases));
    }
    const std::string function = fmt::format("u{}_{}", static_cast<int>(application.kind), application.function);
    functions_.insert(fmt::format("(declare-fun {} ({}) Int)\n", function, sorts));
    require(fmt::format("(= {} ({}{}))", result, function, arguments));
  }

  const Problem& problem_;
  std::set<Variable> variables_;
  std::map<Formula, std::string> formulas_;  // parts come before their users
  std::set<std::string> functions_;
  std::vector<Variable> unwritten_variables_;
  std::vector<Formula> unwritten_formulas_;
  std::string assertions_;
};

}  // namespace

Answer ask_z3_about_integers(Z3Session& z3, Translation& translation, uint32_t resources) {
  const IntegerScript script(translation.problem(), translation.conjuncts());
  Z3Question question{script.text(), "smt"};
  std::map<Variable, size_t> positions;
  for (const Variable variable : script.variables()) {
    positions[variable] = question.wanted.size();
    question.wanted.push_back(fmt::format("v{}", variable));
  }
  const Z3Reply reply = z3.ask(question, resources);
  if (reply.result != Satisfiability::Satisfiable) return {reply.result};
  const Valuation valuation = [&](Variable variable) {
    const auto found = positions.find(variable);
    return found == positions.end() ? std::nullopt : std::optional(reply.values[found->second]);
  };
  std::optional<Model> model = translation.model_of(valuation, true);
  return model ? Answer{Satisfiability::Satisfiable, std::move(*model)} : Answer();
}

}  // namespace clverify::smt
