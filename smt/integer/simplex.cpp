// The simplex method for bounded variables (Dutertre and de Moura), without fractions.
//
// Each row of the system gets a variable of its own. The tableau gives a multiple of each basic variable as a sum over
// the others, which always hold integers within their bounds. A basic variable that is out of bounds swaps places with
// one that has room to move it back. If none has, their bounds are the conflict. Taking the lowest variable at each
// choice (Bland's rule) ends this.
#include "smt/integer/simplex.h"

#include <utility>

namespace clverify::smt {
namespace {

class Tableau {
 public:
  explicit Tableau(const System& system) : work_(system.work()) {
    for (const System::Row& row : system.rows()) {
      for (const Summand& summand : row.form.summands) variables_.push_back(summand.variable);
    }
    std::sort(variables_.begin(), variables_.end());
    variables_.erase(std::unique(variables_.begin(), variables_.end()), variables_.end());
    for (const Variable variable : variables_) {
      const System::Domain& domain = system.domain(variable);
      columns_.push_back({bounds_.size(), domain.values.nearest_to(0)});
      bounds_.push_back({domain.values, domain.reasons});
    }
    for (const System::Row& row : system.rows()) {
      Line& line = lines_.emplace_back(Line{bounds_.size(), 1, std::vector<Integer>(columns_.size())});
      for (const Summand& summand : row.form.summands) {
        line.factors[std::lower_bound(variables_.begin(), variables_.end(), summand.variable) - variables_.begin()] =
            summand.factor;
      }
      bounds_.push_back({row.allowed, row.reasons});
    }
  }

  // Returns why there is no solution, if there is none.
  std::optional<Reasons> solve() {
    while (true) {
      work_.spend(1 + static_cast<int64_t>(lines_.size() * columns_.size() / 64));
      Line* stray = nullptr;
      bool is_too_low = false;
      for (Line& line : lines_) {
        if (stray != nullptr && stray->basic < line.basic) continue;
        const Interval allowed = bounds_[line.basic].values * line.scale;
        const Integer sum = sum_of(line);
        if (allowed.contains(sum)) continue;
        stray = &line;
        is_too_low = sum < allowed.low;
      }
      if (stray == nullptr) return std::nullopt;

      Reasons reasons = bounds_[stray->basic].reasons;
      std::optional<size_t> entering;
      for (size_t j = 0; j < columns_.size(); ++j) {
        if (stray->factors[j] == 0) continue;
        const Bound& bound = bounds_[columns_[j].variable];
        const bool must_rise = (stray->factors[j] > 0) == is_too_low;
        const bool has_room = columns_[j].value != (must_rise ? bound.values.high : bound.values.low);
        if (has_room && (!entering || columns_[j].variable < columns_[*entering].variable)) entering = j;
        reasons |= bound.reasons;
      }
      if (!entering) return reasons;
      const Interval target = bounds_[stray->basic].values;
      pivot(*stray, *entering, is_too_low ? target.low : target.high);
    }
  }

  std::vector<Coordinate> point() const {
    std::vector<Coordinate> coordinates(variables_.size());
    for (const Column& column : columns_) {
      if (column.variable < variables_.size())
        coordinates[column.variable] = {variables_[column.variable], column.value};
    }
    for (const Line& line : lines_) {
      if (line.basic >= variables_.size()) continue;
      const Integer sum = sum_of(line);
      coordinates[line.basic] = {variables_[line.basic], floor_div(sum, line.scale), sum % line.scale == 0};
    }
    return coordinates;
  }

 private:
  struct Bound {
    Interval values;
    Reasons reasons = 0;
  };

  struct Column {
    size_t variable = 0;  // index in `bounds_`
    Integer value = 0;
  };

  // scale * basic = the sum of factors[j] * column j
  struct Line {
    size_t basic = 0;
    Integer scale = 1;  // positive
    std::vector<Integer> factors;
  };

  Integer sum_of(const Line& line) const {
    Integer sum = 0;
    for (size_t j = 0; j < columns_.size(); ++j) {
      if (line.factors[j] != 0) sum = exact_sum(sum, exact_product(line.factors[j], columns_[j].value));
    }
    return sum;
  }

  void pivot(Line& leaving, size_t entering, Integer value) {
    const Integer sign = leaving.factors[entering] < 0 ? -1 : 1;
    const Integer scale = magnitude(leaving.factors[entering]);
    leaving.factors[entering] = -leaving.scale;
    for (Integer& factor : leaving.factors) factor *= -sign;
    leaving.scale = scale;
    std::swap(leaving.basic, columns_[entering].variable);
    columns_[entering].value = value;
    for (Line& line : lines_) {
      if (&line == &leaving || line.factors[entering] == 0) continue;
      const Integer times = std::exchange(line.factors[entering], 0);
      line.scale = exact_product(line.scale, scale);
      Integer common = line.scale;
      for (size_t j = 0; j < columns_.size(); ++j) {
        if (line.factors[j] == 0 && leaving.factors[j] == 0) continue;
        line.factors[j] = exact_sum(exact_product(line.factors[j], scale), exact_product(leaving.factors[j], times));
        common = gcd(line.factors[j], common);
      }
      if (common == 1) continue;
      line.scale /= common;
      for (Integer& factor : line.factors) factor /= common;
    }
  }

  Work& work_;
  std::vector<Variable> variables_;
  std::vector<Bound> bounds_;  // of those variables, then of the rows
  std::vector<Column> columns_;
  std::vector<Line> lines_;
};

}  // namespace

std::variant<std::vector<Coordinate>, Reasons> find_rational_point(const System& system) {
  Tableau tableau(system);
  if (const std::optional<Reasons> conflict = tableau.solve()) return *conflict;
  return tableau.point();
}

}  // namespace clverify::smt
