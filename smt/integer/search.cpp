// A depth-first search over cases, guided by solutions of the linear part.
//
// In each case we propagate bounds and look for an integer point of the system. If there is none, the case is
// refuted. If the point makes the original terms true, we are done. Otherwise it breaks a disjunction, or a truth
// about products or functions: we add that truth, or split on it. Each fact knows which splits it rests on, so a
// refutation that does not use the latest split refutes its other cases too.
#include "smt/integer/search.h"

#include <unordered_map>

#include "smt/integer/lemmas.h"

namespace clverify::smt {
namespace {

constexpr unsigned kMaxSearchDepth = 200;
constexpr size_t kMaxRowsForScaling = 60;
constexpr unsigned kMaxDigitSplits = 6;
constexpr unsigned kMaxGuessesWhileReasoning = 3;
constexpr unsigned kSharedReason = kSearchReasons - 1;  // stands for every split from this depth on

struct CaseResult {
  Satisfiability result = Satisfiability::Unknown;
  Reasons reasons = 0;
};

// Whether formulas hold at a point. An atom does not while the definition of one of its variables is not in force.
class PointJudge {
 public:
  PointJudge(const Case& current, const Point& point) : current_(current), point_(point) {}

  bool holds(Formula formula) {
    const Problem& problem = current_.system().problem();
    const FormulaNode& node = problem.node(formula);
    if (node.kind == FormulaNode::Kind::Atom) {
      const auto& summands = node.polynomial.summands;
      return std::all_of(summands.begin(), summands.end(), [&](const Summand& x) { return is_reliable(x.variable); }) &&
             node.allowed.contains(point_.value(node.polynomial));
    }
    if (const auto known = known_.find(formula); known != known_.end()) return known->second;
    current_.system().work().spend();
    const auto part_holds = [this](Formula part) { return holds(part); };
    return known_[formula] = node.kind == FormulaNode::Kind::All
                                 ? std::all_of(node.parts.begin(), node.parts.end(), part_holds)
                                 : std::any_of(node.parts.begin(), node.parts.end(), part_holds);
  }

 private:
  bool is_reliable(Variable variable) const {
    const VariableInfo& info = current_.system().problem().info(variable);
    return current_.is_active(variable) || (info.definition == Formula::True && info.inputs.empty());
  }

  const Case& current_;
  const Point& point_;
  std::unordered_map<Formula, bool> known_;
};

// The newest, since a question's own conjuncts come after the facts that it shares with others.
std::optional<Fact> broken_disjunction(const Case& current, const Point& point) {
  PointJudge judge(current, point);
  for (auto fact = current.disjunctions().rbegin(); fact != current.disjunctions().rend(); ++fact) {
    if (!judge.holds(fact->formula)) return *fact;
  }
  return std::nullopt;
}

// Products of two choices that are really the same cannot cancel until both are made.
std::optional<Fact> choice_of_a_factor(const Case& current) {
  const System& system = current.system();
  const Problem& problem = system.problem();
  for (const Variable product : problem.products()) {
    if (!system.domain(product).is_constrained) continue;
    for (const Variable factor : problem.info(product).factors) {
      for (const Fact& disjunction : current.disjunctions()) {
        if (disjunction.formula == problem.info(factor).definition) return disjunction;
      }
    }
  }
  return std::nullopt;
}

// Other splits bring equations, and solving those would mix the digits up.
std::optional<Fact> digit_split(const System& system) {
  const std::optional<System::Digit> digit = digit_worth_splitting(system);
  if (!digit || digit->form.summands.size() < 2) return std::nullopt;
  Problem& problem = system.problem();
  const Polynomial likely = Polynomial::number(digit->values.nearest_to(0));
  return Fact{problem.any({problem.equal(digit->form, likely), problem.differ(digit->form, likely)})};
}

class CaseSearch {
 public:
  CaseSearch(Translation& translation, Strategy strategy) : translation_(translation), strategy_(strategy) {}

  Model model;

  CaseResult explore(Case current, Attempts attempts, unsigned depth) {
    if (depth > kMaxSearchDepth) return {};
    try {
      while (current.propagate()) {
        const std::variant<Point, Reasons> found = find_point(current.system());
        if (const Reasons* conflict = std::get_if<Reasons>(&found)) return {Satisfiability::Unsatisfiable, *conflict};
        const Point& point = std::get<Point>(found);
        if (accept(current, point, false)) return {Satisfiability::Satisfiable};
        const std::vector<Fact> truths = broken_truths(current, point, attempts);
        if (truths.empty()) {
          return {accept(current, point, true) ? Satisfiability::Satisfiable : Satisfiability::Unknown};
        }
        if (translation_.problem().node(truths.front().formula).kind == FormulaNode::Kind::Any) {
          return split(std::move(current), truths.front(), attempts, depth);
        }
        current.system().work().spend();
        for (const Fact& truth : truths) current.assume(truth);
      }
    } catch (const TooHard&) {
      if (translation_.root().system().work().is_spent()) throw;
      return {};
    }
    return {Satisfiability::Unsatisfiable, current.system().conflict().value_or(0)};
  }

 private:
  bool accept(const Case& current, const Point& point, bool trusts_floats) {
    current.system().work().spend(translation_.size() / 16);
    const Problem& problem = translation_.problem();
    std::optional<Model> found = translation_.model_of(
        [&](Variable variable) -> std::optional<Integer> {
          if (!current.is_active(variable) && !problem.info(variable).inputs.empty()) return std::nullopt;
          return point.value(variable);
        },
        trusts_floats);
    if (found) model = std::move(*found);
    return found.has_value();
  }

  // One disjunction to split on, or some other facts to add.
  std::vector<Fact> broken_truths(const Case& current, const Point& point, Attempts& attempts) {
    const System& system = current.system();
    const std::optional<Variable> product = broken_product(system, point);
    const bool may_scale = strategy_ == Strategy::Reason && system.rows().size() < kMaxRowsForScaling;
    if (product && may_scale && attempts.scalings++ < kMaxScalingRounds) {
      if (std::vector<Fact> scalings = broken_scalings(system, point); !scalings.empty()) return scalings;
    }
    attempts.scalings = 0;
    std::optional<Fact> truth = promising_split(current, point, product, attempts);
    if (!truth) truth = broken_disjunction(current, point);
    if (!truth) truth = broken_congruence(current, point);
    if (!truth) truth = last_resort(current, point, product, attempts);
    return truth ? std::vector{*truth} : std::vector<Fact>();
  }

  // These follow the structure of indices, and often settle a question without looking at its disjunctions.
  std::optional<Fact> promising_split(const Case& current, const Point& point, std::optional<Variable> product,
                                      Attempts& attempts) {
    const System& system = current.system();
    std::optional<Fact> truth;
    if (strategy_ == Strategy::Reason) {
      truth = wrap_split(current, translation_.arithmetic());
      if (!truth) truth = cofactor_split(system, false, attempts);
      if (!truth && product) truth = choice_of_a_factor(current);
    } else if (product) {
      truth = factor_split(system, point, *product, attempts);
    }
    if (!truth && !product && attempts.digits++ < kMaxDigitSplits) truth = digit_split(system);
    return truth;
  }

  // Only products and applications are wrong, so some variable must take its values in turn.
  std::optional<Fact> last_resort(const Case& current, const Point& point, std::optional<Variable> product,
                                  Attempts& attempts) {
    const Application* application = broken_application(current, point);
    if (!product && application == nullptr) return std::nullopt;
    std::optional<Fact> truth = power_split(current);
    if (!truth && application != nullptr) {
      truth = application_split(current, point, *application, translation_.arithmetic(), attempts);
    }
    if (truth || !product || strategy_ == Strategy::Guess) return truth;
    truth = cofactor_split(current.system(), true, attempts);
    if (truth) return truth;
    const unsigned guesses = std::max(attempts.guesses, kMaxGuessesWhileReasoning);
    truth = factor_split(current.system(), point, *product, attempts);
    return attempts.guesses > guesses ? std::nullopt : truth;
  }

  CaseResult split(Case current, Fact disjunction, const Attempts& attempts, unsigned depth) {
    current.close(disjunction.formula);
    const Reasons own = Reasons{1} << std::min(depth, kSharedReason);
    const std::vector<Formula> alternatives = current.alternatives(disjunction);
    CaseResult total{Satisfiability::Unsatisfiable, disjunction.reasons};
    for (const Formula alternative : alternatives) {
      current.system().work().spend(2 + static_cast<int64_t>(current.system().rows().size() / 4));
      Case part = current;
      part.assume({alternative, own});
      const CaseResult found = explore(std::move(part), attempts, depth + 1);
      const bool is_refuted = found.result == Satisfiability::Unsatisfiable;
      if (found.result == Satisfiability::Satisfiable || (is_refuted && (found.reasons & own) == 0)) return found;
      if (!is_refuted) total.result = Satisfiability::Unknown;
      total.reasons |= depth < kSharedReason ? found.reasons & ~own : found.reasons;
    }
    if (depth == kSharedReason) total.reasons &= ~own;
    return total;
  }

  Translation& translation_;
  Strategy strategy_;
};

}  // namespace

Answer search_cases(Translation& translation, Strategy strategy) {
  if (translation.root().system().conflict()) return {Satisfiability::Unsatisfiable};
  CaseSearch search(translation, strategy);
  const Satisfiability result = search.explore(translation.root(), {}, 0).result;
  return {result, std::move(search.model)};
}

}  // namespace clverify::smt
