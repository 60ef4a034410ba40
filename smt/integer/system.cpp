// Cheap reasoning about a conjunction of bounds on polynomials.
//
// A bound on one variable is its domain, and any other is a row. Whenever a row is new, or a domain that it uses has
// changed, it is examined: divided by its common factor, merged with a parallel row, dropped if the domains imply it,
// used to narrow the domains, split into digits if it is a mixed-radix number, and solved if it is an equation with a
// factor of 1. Every step keeps exactly the same integer solutions.
#include "smt/integer/system.h"

namespace clverify::smt {
namespace {

// `x < y && y < x` narrows the domains by 1 a round. Elimination refutes that at once.
constexpr unsigned kMaxNarrowingRounds = 4;

using SuffixBounds = boost::container::small_vector<Interval, 12>;

// Element i bounds the sum of the summands from i on.
template <class Summands>
SuffixBounds suffix_bounds(const System& system, const Summands& summands) {
  SuffixBounds bounds(summands.size() + 1, Interval::point(0));
  for (size_t i = summands.size(); i-- > 0;) {
    bounds[i] = bounds[i + 1] + system.domain(summands[i].variable).values * summands[i].factor;
  }
  return bounds;
}

}  // namespace

System::Domain& System::writable_domain(Variable variable) const {
  while (domains_.size() < problem_->variable_count() && domains_.size() <= variable) {
    domains_.push_back({problem_->info(static_cast<Variable>(domains_.size())).range});
  }
  return domains_[variable];
}

const System::Domain& System::domain(Variable variable) const { return writable_domain(variable); }

bool System::is_replaced(Variable variable) const {
  const Domain& known = domain(variable);
  return known.solution || known.values.is_point();
}

bool System::has_replaced_factor(Variable variable) const {
  const Factors& factors = problem_->info(variable).factors;
  return knows_products_ && std::any_of(factors.begin(), factors.end(), [this](Variable x) { return is_replaced(x); });
}

Polynomial System::replacement(Variable variable, Reasons& reasons) const {
  if (has_replaced_factor(variable)) {
    Polynomial product = Polynomial::number(1);
    for (const Variable factor : problem_->info(variable).factors) {
      product = problem_->multiply(product, reduce(Polynomial::of(factor), reasons));
    }
    return product;
  }
  const Domain& known = domain(variable);
  reasons |= known.solution ? solutions_[*known.solution].reasons : known.reasons;
  return known.solution ? solutions_[*known.solution].value : Polynomial::number(known.values.low);
}

Polynomial System::reduce(Polynomial polynomial, Reasons& reasons) const {
  for (size_t i = 0; i < polynomial.summands.size();) {
    const Summand summand = polynomial.summands[i];
    if (!is_replaced(summand.variable) && !has_replaced_factor(summand.variable)) {
      ++i;
      continue;
    }
    work_->spend();
    polynomial.summands.erase(polynomial.summands.begin() + static_cast<ptrdiff_t>(i));
    polynomial.add(replacement(summand.variable, reasons), summand.factor);
    i = 0;
  }
  return polynomial;
}

Interval System::values_of(Variable variable, Reasons& reasons) const {
  reasons |= domain(variable).reasons;
  if (!knows_products_ || !problem_->is_product(variable)) return domain(variable).values;
  const Factors& factors = problem_->info(variable).factors;
  Interval product = Interval::point(1);
  for (const Variable factor : factors) product = product * values_of(factor, reasons);
  for (size_t i = 0; i < factors.size() && factors.size() > 2; ++i) {
    Factors others = factors;
    others.erase(others.begin() + static_cast<ptrdiff_t>(i));
    if (const std::optional<Variable> rest = problem_->find_product(others)) {
      reasons |= domain(*rest).reasons;
      product = intersect(product, domain(*rest).values * domain(factors[i]).values);
    }
  }
  return intersect(domain(variable).values, product);
}

Interval System::sum_of_domains(const Polynomial& polynomial, Reasons& reasons) const {
  Interval sum = Interval::point(polynomial.constant);
  for (const Summand& summand : polynomial.summands) sum = sum + values_of(summand.variable, reasons) * summand.factor;
  return sum;
}

Interval System::bounds(const Polynomial& polynomial, Reasons& reasons) const {
  Interval result = sum_of_domains(polynomial, reasons);
  if (result.is_point()) return result;
  const Polynomial reduced = reduce(polynomial, reasons);
  if (reduced != polynomial) result = intersect(result, sum_of_domains(reduced, reasons));
  if (reduced.summands.size() < 2) return result;
  Polynomial form = reduced;
  form.make_primitive({});
  for (const Row& row : rows_) {
    if (row.form != form) continue;
    reasons |= row.reasons;
    const Integer scale = reduced.summands.front().factor / form.summands.front().factor;
    return intersect(result, row.allowed * scale + Interval::point(reduced.constant));
  }
  return result;
}

void System::narrow(Variable variable, Interval values, Reasons reasons) {
  Domain& known = writable_domain(variable);
  if (values.contains(known.values)) return;
  const Interval narrowed = intersect(known.values, values);
  if (narrowed.is_empty()) return refute(known.reasons | reasons);
  known.values = narrowed;
  known.reasons |= reasons;
  known.changed_at = ++clock_;
  must_go_on_ |= narrowed.is_point();
}

// Returns whether it is still a row: a bound on one variable or none is dealt with here.
bool System::normalise(Row& row) {
  row.form = reduce(std::move(row.form), row.reasons);
  row.allowed = row.form.make_primitive(row.allowed);
  for (const Summand& summand : row.form.summands) writable_domain(summand.variable).is_constrained = true;
  if (row.allowed.is_empty() || (row.form.is_constant() && !row.allowed.contains(0))) {
    refute(row.reasons);
    return false;
  }
  if (row.form.summands.size() == 1) narrow(row.form.summands.front().variable, row.allowed, row.reasons);
  return row.form.summands.size() > 1;
}

void System::add(Polynomial polynomial, Interval allowed, Reasons reasons) {
  work_->spend();
  Row row{std::move(polynomial), allowed, reasons};
  if (conflict_ || !normalise(row)) return;
  rows_.push_back(std::move(row));
  must_go_on_ = true;
}

// Passes a replaced variable's domain on to its replacement.
void System::retire(Variable variable) {
  Domain& known = writable_domain(variable);
  known.is_constrained = false;
  known.changed_at = ++clock_;
  must_go_on_ = true;
  add(Polynomial::of(variable), known.values, known.reasons);
}

void System::solve(Variable variable, Polynomial value, Reasons reasons) {
  writable_domain(variable).solution = static_cast<uint32_t>(solutions_.size());
  solutions_.push_back({variable, std::move(value), reasons});
  retire(variable);
}

std::vector<System::Row> System::take_rows_with(Variable variable) {
  std::vector<Row> taken;
  std::erase_if(rows_, [&](Row& row) {
    if (row.form.factor_of(variable) == 0) return false;
    taken.push_back(std::move(row));
    return true;
  });
  return taken;
}

bool System::is_stale(const Row& row) const {
  return row.examined_at == 0 ||
         std::any_of(row.form.summands.begin(), row.form.summands.end(),
                     [&](const Summand& summand) { return domain(summand.variable).changed_at > row.examined_at; });
}

void System::narrow_variables(const Row& row) {
  const SuffixBounds after = suffix_bounds(*this, row.form.summands);
  Reasons reasons = row.reasons;
  for (const Summand& summand : row.form.summands) reasons |= domain(summand.variable).reasons;
  Interval before = Interval::point(0);
  for (size_t i = 0; i < row.form.summands.size(); ++i) {
    const Summand& summand = row.form.summands[i];
    const Interval own = domain(summand.variable).values * summand.factor;
    const Interval room = row.allowed - (before + after[i + 1]);
    if (!room.contains(own) || !own.is_bounded()) narrow(summand.variable, cofactors_in(room, summand.factor), reasons);
    before = before + own;
  }
}

System::Digit System::narrowest_digit(const Row& row) const {
  Digit best;
  auto summands = row.form.summands;
  std::sort(summands.begin(), summands.end(),
            [](const Summand& a, const Summand& b) { return magnitude(a.factor) > magnitude(b.factor); });
  if (magnitude(summands.front().factor) == 1) return best;
  const SuffixBounds low_digits = suffix_bounds(*this, summands);
  const Interval allowed = intersect(row.allowed, low_digits[0]);
  Integer radix = 0;
  size_t length = 0;
  for (size_t count = 1; count < summands.size(); ++count) {
    radix = gcd(summands[count - 1].factor, radix);
    if (radix == 1) break;
    const Interval values = cofactors_in(allowed - low_digits[count], radix);
    if (values.span() >= best.values.span()) continue;
    best = {{}, values, radix};
    length = count;
  }
  for (size_t i = 0; i < length; ++i) best.form.add(summands[i].variable, summands[i].factor / best.radix);
  return best;
}

// `64 * (g - h) + (x - y) == 0`, with x and y from 0 to 63, becomes `g - h == 0` and `x - y == 0`.
bool System::split_by_radix(const Row& row) {
  const Digit high = narrowest_digit(row);
  if (high.values.span() > 0) return false;
  Reasons reasons = row.reasons;
  for (const Summand& summand : row.form.summands) reasons |= domain(summand.variable).reasons;
  add(high.form, high.values, reasons);
  add(row.form - high.form * high.radix + exact_product(high.values.low, high.radix), row.allowed, reasons);
  return true;
}

// Whether the variable stands for a choice, and is no factor in the row.
bool System::is_chosen_by(const Row& row, Variable variable) const {
  const auto multiplies_it = [&](const Summand& summand) {
    const Factors& factors = problem_->info(summand.variable).factors;
    return std::find(factors.begin(), factors.end(), variable) != factors.end();
  };
  return problem_->node(problem_->info(variable).definition).kind == FormulaNode::Kind::Any &&
         std::none_of(row.form.summands.begin(), row.form.summands.end(), multiplies_it);
}

// The variable with the widest domain goes, since its domain is the likeliest to follow from the others'. Factors go
// last, and but for choices only for a linear value, so that products stay recognisable.
bool System::solve_equation(const Row& row) {
  const auto& summands = row.form.summands;
  const auto is_product = [&](const Summand& x) { return knows_products_ && problem_->is_product(x.variable); };
  const bool is_linear = std::none_of(summands.begin(), summands.end(), is_product);
  const Summand* best = nullptr;
  std::pair<bool, Integer> best_merit;
  for (const Summand& summand : summands) {
    const bool is_factor = knows_products_ && problem_->info(summand.variable).is_factor;
    if (magnitude(summand.factor) != 1 || is_product(summand)) continue;
    if (is_factor && !is_linear && !is_chosen_by(row, summand.variable)) continue;
    const std::pair<bool, Integer> merit(!is_factor, domain(summand.variable).values.span());
    if (best == nullptr || merit >= best_merit) {
      best = &summand;
      best_merit = merit;
    }
  }
  if (best == nullptr || is_replaced(best->variable)) return false;
  Polynomial rest = row.form - row.allowed.low;
  rest.add(best->variable, -best->factor);
  solve(best->variable, std::move(rest) * -best->factor, row.reasons);
  return true;
}

void System::examine(Row row) {
  work_->spend(1 + static_cast<int64_t>(rows_.size() / 32));
  if (!normalise(row)) return;
  const auto parallel = std::find_if(rows_.begin(), rows_.end(), [&](const Row& x) { return x.form == row.form; });
  if (parallel != rows_.end()) {
    if (row.allowed.contains(parallel->allowed)) return;
    if (!parallel->allowed.contains(row.allowed)) row.reasons |= parallel->reasons;
    row.allowed = intersect(row.allowed, parallel->allowed);
    rows_.erase(parallel);
  }
  Reasons reasons = row.reasons;
  Interval possible = Interval::point(0);
  for (const Summand& summand : row.form.summands) {
    possible = possible + domain(summand.variable).values * summand.factor;
    reasons |= domain(summand.variable).reasons;
  }
  if (intersect(row.allowed, possible).is_empty()) return refute(reasons);
  if (row.allowed.contains(possible)) return;
  if (!row.allowed.is_point()) {
    if (row.allowed.low <= possible.low) row.allowed.low = -kInfinity;
    if (row.allowed.high >= possible.high) row.allowed.high = kInfinity;
  }
  row.examined_at = clock_;
  narrow_variables(row);
  if (conflict_ || split_by_radix(row) || (row.allowed.is_point() && solve_equation(row))) return;
  rows_.push_back(std::move(row));
}

void System::update_products() {
  for (size_t i = 0; i < problem_->products().size() && !conflict_; ++i) {
    const Variable product = problem_->products()[i];
    if (!domain(product).is_constrained) continue;
    if (has_replaced_factor(product)) {
      retire(product);
      continue;
    }
    Reasons reasons = 0;
    const Interval values = values_of(product, reasons);
    narrow(product, values, reasons);
    const Factors& factors = problem_->info(product).factors;
    if (values.is_empty() || !values.has_high() || values.high < 0) continue;
    for (size_t bounded = 0; bounded < factors.size(); ++bounded) {
      Integer others = 1;  // the least that the other factors give, if they are all positive
      for (size_t other = 0; other < factors.size(); ++other) {
        if (other != bounded)
          others = saturating_product(others, std::max<Integer>(domain(factors[other]).values.low, 0));
      }
      if (others > 0) narrow(factors[bounded], Interval::at_most(values.high / others), reasons);
    }
  }
}

bool System::simplify() {
  std::vector<Row> stale;
  for (unsigned round = 0; !conflict_ && (must_go_on_ || round < kMaxNarrowingRounds); ++round) {
    must_go_on_ = false;
    const uint32_t start = clock_;
    if (knows_products_) update_products();
    stale.clear();
    std::erase_if(rows_, [&](Row& row) {
      if (!is_stale(row)) return false;
      stale.push_back(std::move(row));
      return true;
    });
    for (Row& row : stale) {
      if (!conflict_) examine(std::move(row));
    }
    if (clock_ == start && !must_go_on_) break;
  }
  return !conflict_;
}

}  // namespace clverify::smt
