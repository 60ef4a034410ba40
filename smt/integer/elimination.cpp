// Integer solutions of a linear system, by eliminating its variables one at a time (Pugh's Omega test).
//
// Euclid's algorithm shrinks the factors of an equation until one is 1, and then it is solved. A variable of
// inequalities is projected away by pairing each lower bound with each upper bound. That loses nothing if one of each
// pair has a factor of 1. Otherwise the projection (the real shadow) may have points with no integer above them. Then
// we try the dark shadow, whose points all have one, and last split the narrowest interval nearby in two.
// Projection can square the number of rows, so a dense system goes to the simplex method instead, and is split at a
// variable whose value is not whole.
// Values are chosen in the reverse order, each as near to 0 as it can be.
#include "smt/integer/elimination.h"

#include "smt/integer/simplex.h"

namespace clverify::smt {
namespace {

constexpr size_t kMaxEliminationRows = 600;
constexpr unsigned kMaxEliminationDepth = 200;
constexpr size_t kManyPairs = 9;
constexpr size_t kManyRows = 10;
constexpr unsigned kMaxSimplexDepth = 24;  // splitting alone may never see that `3x - 3y` is not 1
constexpr Integer kSpanWorthSplitting = 3;
constexpr Integer kLeastRadixWorthSplitting = 8;

enum class Shadow : uint8_t { Real, Dark };

// How a variable occurs in the rows.
struct Occurrences {
  size_t lower = 0;
  size_t upper = 0;
  size_t scaled_lower = 0;  // with a factor other than 1
  size_t scaled_upper = 0;
  size_t wide_pairs = 0;  // scaled rows whose own two sides always leave room for an integer

  bool is_exact() const { return scaled_lower * scaled_upper == wide_pairs; }
  size_t cost() const { return lower * upper * 4 + lower + upper; }
};

// What is needed to choose a value for a variable that was projected away.
struct Projection {
  Variable variable = 0;
  Interval domain;
  std::vector<System::Row> rows;
  size_t solution_count = 0;
};

// `polynomial >= 0`, in which the variable to project has a factor of this size.
struct OneSide {
  Polynomial polynomial;
  Integer size = 0;
  Reasons reasons = 0;
};

Projection project(System& system, Variable variable, Shadow shadow) {
  Projection projection{variable, system.domain(variable).values, system.take_rows_with(variable),
                        system.solutions().size()};
  std::array<std::vector<OneSide>, 2> sides;  // lower and upper bounds
  const auto collect = [&](const Polynomial& form, Interval allowed, Reasons reasons) {
    const Integer factor = form.factor_of(variable);
    if (allowed.has_low()) sides[factor < 0 ? 1 : 0].push_back({form - allowed.low, magnitude(factor), reasons});
    if (allowed.has_high()) sides[factor < 0 ? 0 : 1].push_back({form * -1 + allowed.high, magnitude(factor), reasons});
  };
  collect(Polynomial::of(variable), projection.domain, system.domain(variable).reasons);
  for (const System::Row& row : projection.rows) collect(row.form, row.allowed, row.reasons);
  if (system.rows().size() + sides[0].size() * sides[1].size() > kMaxEliminationRows) throw TooHard();
  for (const OneSide& lower : sides[0]) {
    for (const OneSide& upper : sides[1]) {
      const Integer common = shadow == Shadow::Real ? gcd(lower.size, upper.size) : 1;
      Polynomial sum = lower.polynomial * floor_div(upper.size, common);
      sum.add(upper.polynomial, floor_div(lower.size, common));
      const Integer margin = shadow == Shadow::Real ? 0 : exact_product(lower.size - 1, upper.size - 1);
      Reasons unused = 0;
      if (system.sum_of_domains(sum, unused).low >= margin) continue;
      system.add(std::move(sum), Interval::at_least(margin), lower.reasons | upper.reasons);
    }
  }
  return projection;
}

// One step of Euclid's algorithm on the equation with the smallest factor. Returns false if there is no equation.
bool shrink_an_equation(System& system) {
  const System::Row* equation = nullptr;
  Summand smallest;
  for (const System::Row& row : system.rows()) {
    if (!row.allowed.is_point()) continue;
    for (const Summand& summand : row.form.summands) {
      if (equation != nullptr && magnitude(summand.factor) >= magnitude(smallest.factor)) continue;
      equation = &row;
      smallest = summand;
    }
  }
  if (equation == nullptr) return false;
  const Integer size = magnitude(smallest.factor);
  const auto nearest_quotient = [&](Integer x) { return floor_div(x + size / 2, size) * (smallest.factor / size); };
  Polynomial value = Polynomial::of(system.problem().add_variable({}));
  for (const Summand& summand : equation->form.summands) {
    if (summand.variable != smallest.variable) value.add(summand.variable, -nearest_quotient(summand.factor));
  }
  system.solve(smallest.variable, std::move(value), 0);
  return true;
}

std::pair<Variable, Occurrences> cheapest_to_project(const System& system) {
  boost::container::small_vector<Occurrences, 64> counts(system.problem().variable_count());
  for (const System::Row& row : system.rows()) {
    for (const Summand& summand : row.form.summands) {
      Occurrences& count = counts[summand.variable];
      const size_t lower = (summand.factor > 0 ? row.allowed.has_low() : row.allowed.has_high()) ? 1 : 0;
      const size_t upper = (summand.factor > 0 ? row.allowed.has_high() : row.allowed.has_low()) ? 1 : 0;
      count.lower += lower;
      count.upper += upper;
      if (magnitude(summand.factor) == 1) continue;
      count.scaled_lower += lower;
      count.scaled_upper += upper;
      if (row.allowed.span() >= magnitude(summand.factor) - 1) count.wide_pairs += lower * upper;
    }
  }
  Variable best = system.rows().front().form.summands.front().variable;
  const auto rank = [&](Variable variable) { return std::pair(!counts[variable].is_exact(), counts[variable].cost()); };
  for (Variable variable = 0; variable < counts.size(); ++variable) {
    if (counts[variable].cost() > 0 && rank(variable) <= rank(best)) best = variable;
  }
  return {best, counts[best]};
}

// Of the rows with `variable`, and the variables in those, the one with the fewest values.
System::Row narrowest_near(const System& system, Variable variable) {
  System::Row best;
  const auto consider = [&](const Polynomial& form, Interval allowed) {
    Reasons unused = 0;
    allowed = intersect(allowed, system.sum_of_domains(form, unused));
    if (allowed.span() > 0 && allowed.span() < best.allowed.span()) best = {form, allowed};
  };
  for (const System::Row& row : system.rows()) {
    if (row.form.factor_of(variable) == 0) continue;
    for (const Summand& summand : row.form.summands) consider(Polynomial::of(summand.variable), {});
    consider(row.form, row.allowed);
  }
  return best;
}

class Eliminator {
 public:
  std::vector<Integer> values;

  // Returns why there is no solution, or leaves one in `values`. The first `known` solved variables get no value.
  std::optional<Reasons> solve(System system, size_t known, unsigned depth) {
    if (depth > kMaxEliminationDepth) throw TooHard();
    system.work().spend(static_cast<int64_t>(system.rows().size() / 4));
    std::vector<Projection> projections;
    while (true) {
      if (!system.simplify()) return system.conflict();
      if (system.rows().empty()) {
        assign_freely(system);
        break;
      }
      if (shrink_an_equation(system)) continue;
      const auto [variable, occurrences] = cheapest_to_project(system);
      if (!occurrences.is_exact() || occurrences.lower * occurrences.upper >= kManyPairs) {
        if (const std::optional<Reasons> conflict = solve_hard(system, variable, occurrences.is_exact(), depth))
          return conflict;
        break;
      }
      projections.push_back(project(system, variable, Shadow::Real));
    }
    size_t unassigned = system.solutions().size();
    const auto assign_solved = [&](size_t first) {
      for (; unassigned > first; --unassigned) {
        const System::Solution& solution = system.solutions()[unassigned - 1];
        values[solution.variable] = evaluate(solution.value);
      }
    };
    for (auto projection = projections.rbegin(); projection != projections.rend(); ++projection) {
      assign_solved(projection->solution_count);
      if (!assign_projected(*projection)) throw TooHard();  // a bound was too large to keep
    }
    assign_solved(known);
    return std::nullopt;
  }

 private:
  Integer evaluate(const Polynomial& polynomial) const {
    return polynomial.evaluate([this](Variable variable) { return values[variable]; });
  }

  void assign_freely(const System& system) {
    values.resize(system.problem().variable_count());
    for (Variable x = 0; x < values.size(); ++x) values[x] = system.domain(x).values.nearest_to(0);
  }

  bool assign_projected(const Projection& projection) {
    Interval room = projection.domain;
    values[projection.variable] = 0;
    for (const System::Row& row : projection.rows) {
      const Interval rest = Interval::point(evaluate(row.form));
      room = intersect(room, cofactors_in(row.allowed - rest, row.form.factor_of(projection.variable)));
    }
    if (room.is_empty()) return false;
    values[projection.variable] = room.nearest_to(0);
    return true;
  }

  // Where even the cheapest variable to project is costly or inexact.
  std::optional<Reasons> solve_hard(const System& system, Variable variable, bool is_exact, unsigned depth) {
    if (const std::optional<System::Digit> digit = digit_worth_splitting(system)) {
      return solve_halves(system, digit->form, floor_div(digit->values.low + digit->values.high, 2), depth);
    }
    const bool is_dense = is_exact || system.rows().size() >= kManyRows;
    return is_dense && depth < kMaxSimplexDepth ? solve_rationally(system, depth)
                                                : solve_shadows(system, variable, depth);
  }

  std::optional<Reasons> solve_rationally(const System& system, unsigned depth) {
    const auto found = find_rational_point(system);
    if (const Reasons* conflict = std::get_if<Reasons>(&found)) return *conflict;
    assign_freely(system);
    const Coordinate* broken = nullptr;
    const auto span = [&](const Coordinate& x) { return system.domain(x.variable).values.span(); };
    for (const Coordinate& coordinate : std::get<0>(found)) {
      values[coordinate.variable] = coordinate.floor;
      if (!coordinate.is_whole && (broken == nullptr || span(coordinate) < span(*broken))) broken = &coordinate;
    }
    if (broken == nullptr) return std::nullopt;
    return solve_halves(system, Polynomial::of(broken->variable), broken->floor, depth);
  }

  std::optional<Reasons> solve_shadows(const System& system, Variable variable, unsigned depth) {
    const System::Row narrowest = narrowest_near(system, variable);
    for (const Shadow shadow : {Shadow::Real, Shadow::Dark}) {
      if (shadow == Shadow::Dark && narrowest.allowed.span() <= kSpanWorthSplitting) break;
      System projected = system;
      const Projection projection = project(projected, variable, shadow);
      const std::optional<Reasons> conflict = solve(std::move(projected), system.solutions().size(), depth + 1);
      if (conflict && shadow == Shadow::Real) return conflict;
      if (!conflict && assign_projected(projection)) return std::nullopt;
    }
    if (!narrowest.allowed.is_bounded()) throw TooHard();
    return solve_halves(system, narrowest.form, floor_div(narrowest.allowed.low + narrowest.allowed.high, 2), depth);
  }

  std::optional<Reasons> solve_halves(const System& system, const Polynomial& form, Integer middle, unsigned depth) {
    std::array halves{Interval::at_most(middle), Interval::at_least(middle + 1)};
    if (middle < 0) std::swap(halves[0], halves[1]);
    const Reasons own = depth < 64 - kSearchReasons ? Reasons{1} << (kSearchReasons + depth) : 0;
    Reasons reasons = 0;
    for (const Interval half : halves) {
      System part = system;
      part.add(form, half, own);
      const std::optional<Reasons> conflict = solve(std::move(part), system.solutions().size(), depth + 1);
      if (!conflict || (own != 0 && (*conflict & own) == 0)) return conflict;
      reasons |= *conflict & ~own;
    }
    return reasons;
  }
};

}  // namespace

std::optional<System::Digit> digit_worth_splitting(const System& system) {
  std::optional<System::Digit> best;
  for (const System::Row& row : system.rows()) {
    if (!row.allowed.is_bounded()) continue;
    System::Digit digit = system.narrowest_digit(row);
    if (digit.form.is_constant()) continue;
    Reasons unused = 0;
    digit.values = intersect(digit.values, system.bounds(digit.form, unused));
    const Integer span = digit.values.span();
    if (span > 0 && span <= kSpanWorthSplitting && digit.radix >= (best ? best->radix + 1 : kLeastRadixWorthSplitting))
      best = std::move(digit);
  }
  return best;
}

Integer Point::value(const Polynomial& polynomial) const {
  Reasons unused = 0;
  return system_->reduce(polynomial, unused).evaluate([this](Variable x) { return value_of_unsolved(x); });
}

Integer Point::value_of_unsolved(Variable variable) const {
  const System::Domain& domain = system_->domain(variable);
  if (domain.is_constrained) return values_[variable];
  return system_->problem().is_product(variable) ? product_of_factors(variable) : domain.values.nearest_to(0);
}

Integer Point::product_of_factors(Variable product) const {
  Integer result = 1;
  for (const Variable factor : system_->problem().info(product).factors) {
    result = exact_product(result, value_of_unsolved(factor));
  }
  return result;
}

std::variant<Point, Reasons> find_point(const System& system) {
  System linear = system;
  linear.forget_what_products_are();
  Eliminator eliminator;
  if (const std::optional<Reasons> conflict = eliminator.solve(std::move(linear), system.solutions().size(), 0)) {
    return *conflict;
  }
  return Point(system, std::move(eliminator.values));
}

}  // namespace clverify::smt
