// Reasoning about unknown functions, powers of two and bitwise operations.
#include <map>

#include "smt/integer/lemmas.h"

namespace clverify::smt {
namespace {

constexpr unsigned kMaxGuessesOnABranch = 24;

using ApplicationKind = Application::Kind;

std::vector<Integer> arguments_at(const Point& point, const Application& application) {
  std::vector<Integer> values;
  for (const Polynomial& argument : application.arguments) values.push_back(point.value(argument));
  return values;
}

// Of an application that is not Unknown.
std::optional<Integer> result_for(const Application& application, const std::vector<Integer>& arguments) {
  if (application.kind == ApplicationKind::BitAnd) return arguments[0] & arguments[1];
  if (application.kind == ApplicationKind::PowerOfTwo) {
    if (arguments[0] < 0 || arguments[0] > 63) return std::nullopt;
    return power_of_two(static_cast<unsigned>(arguments[0]));
  }
  const uint64_t operand = static_cast<uint64_t>(arguments[0]) & ir::mask_of(application.operation.operand_width);
  return ir::evaluate(application.operation, operand);
}

}  // namespace

std::optional<Fact> value_split(const System& system, const Polynomial& polynomial, Integer likely,
                                Attempts& attempts) {
  Problem& problem = system.problem();
  Reasons reasons = 0;
  const Interval possible = system.bounds(polynomial, reasons);
  std::vector<Formula> cases;
  if (possible.span() < kFewValues) {
    for (Integer x = possible.low; x <= possible.high; ++x)
      cases.push_back(problem.within(polynomial, Interval::point(x)));
    return Fact{problem.any(cases), reasons};
  }
  if (++attempts.guesses > kMaxGuessesOnABranch) return std::nullopt;
  for (const Interval part : {Interval::point(likely), Interval::at_least(likely + 1), Interval::at_most(likely - 1)}) {
    cases.push_back(problem.within(polynomial, part));
  }
  return Fact{problem.any(cases)};
}

std::optional<Fact> broken_congruence(const Case& current, const Point& point) {
  Problem& problem = current.system().problem();
  std::map<std::tuple<ApplicationKind, uint64_t, std::vector<Integer>>, const Application*> seen;
  for (const Application& application : problem.applications()) {
    if (application.arguments.empty() || !current.is_active(application.result)) continue;
    const auto [entry, is_new] =
        seen.try_emplace({application.kind, application.function, arguments_at(point, application)}, &application);
    const Application& other = *entry->second;
    if (is_new || point.value(other.result) == point.value(application.result)) continue;
    std::vector<Formula> cases;
    std::vector<Formula> same{problem.equal(Polynomial::of(application.result), Polynomial::of(other.result))};
    for (size_t i = 0; i < application.arguments.size(); ++i) {
      cases.push_back(problem.differ(application.arguments[i], other.arguments[i]));
      same.push_back(problem.equal(application.arguments[i], other.arguments[i]));
    }
    cases.push_back(problem.all(same));
    return Fact{problem.any(cases)};
  }
  return std::nullopt;
}

const Application* broken_application(const Case& current, const Point& point) {
  for (const Application& application : current.system().problem().applications()) {
    if (application.kind == ApplicationKind::Unknown || !current.is_active(application.result)) continue;
    if (result_for(application, arguments_at(point, application)) != point.value(application.result)) {
      return &application;
    }
  }
  return nullptr;
}

std::optional<Fact> power_split(const Case& current) {
  const System& system = current.system();
  Problem& problem = system.problem();
  const Application* best = nullptr;
  Interval best_exponents;
  Reasons best_reasons = 0;
  for (const Application& application : problem.applications()) {
    if (application.kind != ApplicationKind::PowerOfTwo || !current.is_active(application.result)) continue;
    Reasons reasons = 0;
    const Interval exponents = system.bounds(application.arguments[0], reasons);
    const Interval powers = system.bounds(Polynomial::of(application.result), reasons);
    if (exponents.is_point() && powers.is_point() && result_for(application, {exponents.low}) == powers.low) continue;
    const Interval fitting = intersect(intersect(exponents, {0, 63}), {bit_length(std::max<Integer>(powers.low - 1, 0)),
                                                                       Integer{bit_length(powers.high)} - 1});
    if (best == nullptr || fitting.span() < best_exponents.span()) {
      best = &application;
      best_exponents = fitting;
      best_reasons = reasons;
    }
  }
  if (best == nullptr) return std::nullopt;
  std::vector<Formula> cases;
  for (Integer exponent = best_exponents.low; exponent <= best_exponents.high; ++exponent) {
    const Interval power = Interval::point(power_of_two(static_cast<unsigned>(exponent)));
    cases.push_back(problem.all({problem.within(best->arguments[0], Interval::point(exponent)),
                                 problem.within(Polynomial::of(best->result), power)}));
  }
  return Fact{problem.any(cases), best_reasons};
}

std::optional<Fact> application_split(const Case& current, const Point& point, const Application& application,
                                      Arithmetic& arithmetic, Attempts& attempts) {
  const System& system = current.system();
  Problem& problem = system.problem();
  Reasons reasons = 0;
  const Interval first = system.bounds(application.arguments.front(), reasons);
  const bool takes_last = system.bounds(application.arguments.back(), reasons).span() < first.span();
  const Polynomial& narrower = takes_last ? application.arguments.back() : application.arguments.front();
  const Polynomial& wider = takes_last ? application.arguments.front() : application.arguments.back();
  const Integer likely = point.value(narrower);
  Polynomial result = application.kind == ApplicationKind::BitAnd
                          ? arithmetic.masked(wider, static_cast<uint64_t>(likely), 65)
                          : Polynomial::number(result_for(application, {likely}).value_or(0));
  if (system.bounds(narrower, reasons).span() >= kFewValues && ++attempts.guesses > kMaxGuessesOnABranch) {
    return std::nullopt;
  }
  const Formula at_likely = problem.all(
      {problem.within(narrower, Interval::point(likely)), problem.equal(Polynomial::of(application.result), result)});
  return Fact{problem.any({at_likely, problem.within(narrower, Interval::at_least(likely + 1)),
                           problem.within(narrower, Interval::at_most(likely - 1))})};
}

}  // namespace clverify::smt
