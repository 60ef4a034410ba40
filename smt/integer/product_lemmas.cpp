// Reasoning about products.
//
// Two work-items' indices differ by `(y - z) * w + (a - b)`. If y equals z the product is gone, and otherwise it is at
// least w in size, which `a - b` cannot make up for if both are below w. That is a cofactor split. Scalings supply
// the bounds that it needs: `y < h` and `w >= 0` give `y * w + w <= h * w`. When neither helps, giving a factor a
// value makes its products linear.
#include <map>

#include "smt/integer/lemmas.h"

namespace clverify::smt {
namespace {

constexpr size_t kMaxScalingsAtOnce = 8;
constexpr unsigned kBitsOfAlikeScalings = 6;
constexpr unsigned kMaxScalingBits = 24;  // larger numbers come from the limits of types, and only cause overflows here

// `polynomial >= 0`
struct NonNegative {
  Polynomial polynomial;
  Reasons reasons = 0;
};

// The ways to write the system's products as a factor times the rest.
class ProductTable {
 public:
  explicit ProductTable(const System& system) {
    Problem& problem = system.problem();
    for (const Variable product : std::vector(problem.products())) {
      if (!system.domain(product).is_constrained) continue;
      for (const Variable factor : problem.info(product).factors) {
        const Variable rest = problem.without_factor(product, factor).value_or(Polynomial()).summands.front().variable;
        partners_[factor].push_back(rest);
        partners_[rest].push_back(factor);
      }
    }
  }

  std::vector<NonNegative> inequalities(const System& system) const {
    std::vector<NonNegative> found;
    const auto collect = [&](const Polynomial& form, Interval allowed, Reasons reasons) {
      if (allowed.has_low()) found.push_back({form - allowed.low, reasons});
      if (allowed.has_high()) found.push_back({form * -1 + allowed.high, reasons});
    };
    for (const auto& [variable, partners] : partners_) {
      collect(Polynomial::of(variable), system.domain(variable).values, system.domain(variable).reasons);
    }
    const auto is_outsider = [this](const Summand& summand) { return !partners_.contains(summand.variable); };
    for (const System::Row& row : system.rows()) {
      const auto outsiders = std::count_if(row.form.summands.begin(), row.form.summands.end(), is_outsider);
      if (outsiders == 0 || (outsiders == 1 && row.form.summands.size() == 2))
        collect(row.form, row.allowed, row.reasons);
    }
    // `j < i` and `i < n` give `j < n`, which can be scaled even if i is in no product.
    const auto links = std::stable_partition(found.begin(), found.end(), [&](const NonNegative& x) {
      return std::none_of(x.polynomial.summands.begin(), x.polynomial.summands.end(), is_outsider);
    });
    const std::vector<NonNegative> halves(links, found.end());
    found.erase(links, found.end());
    for (const NonNegative& first : halves) {
      const Summand middle =
          *std::find_if(first.polynomial.summands.begin(), first.polynomial.summands.end(), is_outsider);
      for (const NonNegative& second : halves) {
        if (middle.factor < 0 || second.polynomial.factor_of(middle.variable) != -middle.factor) continue;
        NonNegative chain{first.polynomial + second.polynomial, first.reasons | second.reasons};
        if (!chain.polynomial.is_constant()) found.push_back(std::move(chain));
      }
    }
    return found;
  }

  bool can_multiply(const Polynomial& a, const Polynomial& b) const {
    for (const Summand& left : a.summands) {
      const std::vector<Variable>& partners = partners_.at(left.variable);
      for (const Summand& right : b.summands) {
        if (std::find(partners.begin(), partners.end(), right.variable) == partners.end()) return false;
      }
    }
    return true;
  }

 private:
  std::map<Variable, std::vector<Variable>> partners_;
};

unsigned size_in_bits(const Polynomial& polynomial) {
  unsigned bits = bit_length(polynomial.constant);
  for (const Summand& summand : polynomial.summands) bits = std::max(bits, bit_length(summand.factor));
  return bits;
}

struct Cofactor {
  Variable factor = 0;
  Polynomial polynomial;
  std::tuple<bool, unsigned, size_t> merit;  // whether it is a difference, its factor's rank, and its length
};

// `slice >= rows * pitch` ranks `slice` above `pitch`. The digit with the highest stride is the first to compare.
std::vector<unsigned> ranks_of(const System& system) {
  constexpr unsigned kHighestRank = 5;
  const Problem& problem = system.problem();
  std::vector<unsigned> ranks(problem.variable_count());
  for (unsigned round = 0; round < kHighestRank; ++round) {
    for (const System::Row& row : system.rows()) {
      const auto& summands = row.form.summands;
      if (summands.size() != 2 || summands[1].factor > 0) continue;
      const bool is_first_greater = row.allowed.low >= 0;
      const Variable greater = summands[is_first_greater ? 0 : 1].variable;
      if (!is_first_greater && row.allowed.high > 0) continue;
      for (const Variable factor : problem.info(summands[is_first_greater ? 1 : 0].variable).factors) {
        if (factor != greater) ranks[greater] = std::max(ranks[greater], ranks[factor] + 1);
      }
    }
  }
  return ranks;
}

// The best way to write `polynomial` as `factor * cofactor + ...` that has not been tried.
void improve_cofactor(const System& system, const Polynomial& polynomial, const std::vector<unsigned>& ranks,
                      const Attempts& attempts, std::optional<Cofactor>& best) {
  Problem& problem = system.problem();
  std::vector<Variable> factors;
  for (const Summand& summand : polynomial.summands) {
    for (const Variable factor : problem.info(summand.variable).factors) {
      if (std::find(factors.begin(), factors.end(), factor) == factors.end()) factors.push_back(factor);
    }
  }
  for (const Variable factor : factors) {
    Cofactor candidate{factor};
    for (const Summand& summand : polynomial.summands) {
      if (const std::optional<Polynomial> rest = problem.without_factor(summand.variable, factor)) {
        candidate.polynomial.add(*rest, summand.factor);
      }
    }
    const auto& summands = candidate.polynomial.summands;
    candidate.merit = {std::any_of(summands.begin(), summands.end(),
                                   [&](const Summand& x) { return (x.factor < 0) != (summands.front().factor < 0); }),
                       ranks[factor], summands.size()};
    if (best && candidate.merit <= best->merit) continue;
    Integer common = candidate.polynomial.constant;
    for (const Summand& summand : summands) common = gcd(common, summand.factor);
    if (summands.front().factor < 0) common = -common;
    for (Summand& summand : candidate.polynomial.summands) summand.factor /= common;
    candidate.polynomial.constant /= common;
    Reasons unused = 0;
    const auto& tried = attempts.cofactors;
    if (system.bounds(candidate.polynomial, unused).contains(0) &&
        std::find(tried.begin(), tried.end(), candidate.polynomial) == tried.end()) {
      best = std::move(candidate);
    }
  }
}

}  // namespace

std::vector<Fact> broken_scalings(const System& system, const Point& point) {
  const ProductTable table(system);
  const std::vector<NonNegative> known = table.inequalities(system);
  std::vector<std::pair<unsigned, Fact>> broken;
  system.work().spend(static_cast<int64_t>(known.size() * known.size() / 64));
  for (size_t i = 0; i < known.size(); ++i) {
    for (size_t j = i; j < known.size(); ++j) {
      const unsigned bits = size_in_bits(known[i].polynomial) + size_in_bits(known[j].polynomial);
      if (bits > kMaxScalingBits || !table.can_multiply(known[i].polynomial, known[j].polynomial)) continue;
      system.work().spend();
      Polynomial product = system.problem().multiply(known[i].polynomial, known[j].polynomial);
      if (point.value(product) >= 0) continue;
      const Formula holds = system.problem().within(std::move(product), Interval::at_least(0));
      broken.push_back({bits, {holds, known[i].reasons | known[j].reasons}});
    }
  }
  std::stable_sort(broken.begin(), broken.end(), [](const auto& a, const auto& b) { return a.first < b.first; });
  std::vector<Fact> simplest;
  for (const auto& [bits, fact] : broken) {
    if (simplest.size() < kMaxScalingsAtOnce && bits <= broken.front().first + kBitsOfAlikeScalings)
      simplest.push_back(fact);
  }
  return simplest;
}

bool is_confined_by_scalings(const System& system, const Polynomial& polynomial, Interval allowed) {
  const auto is_refuted = [&](Interval outside) {
    System trial = system;
    trial.add(polynomial, outside, 0);
    for (unsigned round = 0; round < kMaxScalingRounds; ++round) {
      if (!trial.simplify()) return true;
      const std::variant<Point, Reasons> found = find_point(trial);
      if (std::holds_alternative<Reasons>(found)) return true;
      const std::vector<Fact> scalings = broken_scalings(trial, std::get<Point>(found));
      if (scalings.empty()) break;
      for (const Fact& scaling : scalings) {
        const FormulaNode& atom = system.problem().node(scaling.formula);
        if (atom.kind == FormulaNode::Kind::Atom) trial.add(atom.polynomial, atom.allowed, 0);
      }
    }
    return false;
  };
  return is_refuted(Interval::at_least(allowed.high + 1)) && is_refuted(Interval::at_most(allowed.low - 1));
}

std::optional<Fact> cofactor_split(const System& system, bool is_thorough, Attempts& attempts) {
  Problem& problem = system.problem();
  if (problem.products().empty()) return std::nullopt;
  const std::vector<unsigned> ranks = ranks_of(system);
  std::optional<Cofactor> best;
  Reasons reasons = 0;
  for (auto solution = system.solutions().rbegin(); solution != system.solutions().rend(); ++solution) {
    improve_cofactor(system, system.reduce(solution->value, reasons), ranks, attempts, best);
  }
  for (const System::Row& row : system.rows()) {
    if (is_thorough || row.allowed.is_point()) improve_cofactor(system, row.form, ranks, attempts, best);
  }
  if (!best || (!is_thorough && !std::get<bool>(best->merit))) return std::nullopt;
  attempts.cofactors.push_back(best->polynomial);

  const Polynomial& cofactor = best->polynomial;
  const Polynomial factor = Polynomial::of(best->factor);
  const System::Domain domain = system.domain(best->factor);
  std::vector<Formula> cases{
      problem.all({problem.equal(cofactor, {}), problem.equal(problem.multiply(cofactor, factor), {})})};
  for (const Polynomial& excess : {cofactor - 1, cofactor * -1 - 1}) {
    Formula scaled = Formula::True;
    if (domain.values.low >= 0) scaled = problem.at_most({}, problem.multiply(excess, factor - domain.values.low));
    cases.push_back(problem.all({problem.at_most({}, excess), scaled}));
  }
  return Fact{problem.any(cases), domain.reasons};
}

std::optional<Fact> wrap_split(const Case& current, const Arithmetic& arithmetic) {
  const System& system = current.system();
  Problem& problem = system.problem();
  for (const Variable wraps : arithmetic.wraps_of_products()) {
    Reasons unused = 0;
    const Polynomial count = Polynomial::of(wraps);
    const Interval possible = system.bounds(count, unused);
    if (!current.is_active(wraps) || possible.is_point() || !possible.contains(0)) continue;
    return Fact{problem.any({problem.equal(count, {}), problem.differ({}, count)})};
  }
  return std::nullopt;
}

std::optional<Variable> broken_product(const System& system, const Point& point) {
  for (const Variable product : system.problem().products()) {
    if (!system.domain(product).is_constrained) continue;
    if (point.value_of_unsolved(product) != point.product_of_factors(product)) return product;
  }
  return std::nullopt;
}

std::optional<Fact> factor_split(const System& system, const Point& point, Variable product, Attempts& attempts) {
  const Problem& problem = system.problem();
  const auto merit = [&](Variable factor) {
    const auto uses = std::count_if(problem.products().begin(), problem.products().end(), [&](Variable other) {
      const Factors& factors = problem.info(other).factors;
      return system.domain(other).is_constrained && std::find(factors.begin(), factors.end(), factor) != factors.end();
    });
    const Integer span = system.domain(factor).values.span();
    return std::tuple(span < kFewValues ? -span : -kFewValues, uses, -span);
  };
  const Factors& factors = problem.info(product).factors;
  const Variable best =
      *std::max_element(factors.begin(), factors.end(), [&](Variable a, Variable b) { return merit(a) < merit(b); });
  return value_split(system, Polynomial::of(best), point.value(best), attempts);
}

}  // namespace clverify::smt
