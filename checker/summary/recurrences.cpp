// Invariant, affine, masked, geometric and periodic values have exact closed forms, which wrap and saturate as the
// machine does. So has a value that only copies others from the iteration before. One that grows by bounded amounts is
// its first value plus a bounded unknown. Any other is an unknown function of all that it depends on.
#include "checker/summary/recurrences.h"

#include <algorithm>

#include "smt/bounds.h"
#include "smt/rewrite/rewrites.h"

namespace clverify::checker::summary {
namespace {

using ir::Op;
using smt::Term;
using Form = Carried::Form;

// The leaves of a tree of choices; none if there are too many.
std::vector<Term> alternatives_of(const smt::Terms& terms, Term term) {
  constexpr size_t kMaxChoices = 32;
  std::vector<Term> leaves;
  std::vector<Term> pending{term};
  for (size_t choices = 0; !pending.empty();) {
    const Term next = pending.back();
    pending.pop_back();
    const std::optional<smt::Shape> choice = smt::match(terms, next, Op::Select);
    if (choice && ++choices > kMaxChoices) return {};
    if (choice) pending.insert(pending.end(), {choice->b, choice->c});
    if (!choice) leaves.push_back(next);
  }
  return leaves;
}

}  // namespace

Recurrences::Recurrences(smt::Terms& terms, Unknowns& unknowns, Term counter, std::vector<Carried> values,
                         std::vector<Term> conditions)
    : terms(terms),
      counter(counter),
      carried(std::move(values)),
      continues(std::move(conditions)),
      unknowns_(unknowns) {
  substitute_invariants();
  for (Carried& value : carried) {
    if (value.form == Form::Other) classify(value);
  }
  for (size_t i = 0; i < carried.size(); ++i) {
    if (carried[i].form == Form::Other && carried[i].steers) find_cycle(i);
  }
}

void Recurrences::substitute_invariants() {
  for (;;) {
    smt::Substitution fixed;
    for (Carried& value : carried) {
      if (value.form != Form::Other || (value.next != value.placeholder && value.next != value.first)) continue;
      value.form = Form::Invariant;
      fixed.emplace(value.placeholder, value.first);
    }
    if (fixed.empty()) return;
    for (Carried& value : carried) value.next = terms.substitute(value.next, fixed);
    std::vector<Term> updated;
    for (const Term condition : continues) split_conjuncts(terms, terms.substitute(condition, fixed), updated);
    continues = std::move(updated);
  }
}

bool Recurrences::mentions_counter(Term term) const {
  const std::vector<Term> parts = terms.subterms(std::array{term});
  return std::binary_search(parts.begin(), parts.end(), counter);
}

std::vector<size_t> Recurrences::closure(Term term) const {
  std::vector<size_t> found;
  for (std::vector<Term> news{term}; !news.empty();) {
    const std::vector<Term> parts = terms.subterms(std::exchange(news, {}));
    for (size_t i = 0; i < carried.size(); ++i) {
      if (!std::binary_search(parts.begin(), parts.end(), carried[i].placeholder)) continue;
      if (std::find(found.begin(), found.end(), i) != found.end()) continue;
      found.push_back(i);
      news.push_back(carried[i].next);
    }
  }
  return found;
}

Term Recurrences::at_first(Term term) const {
  smt::Substitution first{{counter, terms.constant(64, 0)}};
  for (const Carried& value : carried) first.emplace(value.placeholder, value.first);
  return terms.substitute(term, first);
}

std::optional<Term> Recurrences::step_of(Term term) const {
  if (mentions_counter(term)) return std::nullopt;
  smt::Substitution next;
  for (const Carried& value : carried) next.emplace(value.placeholder, value.next);
  const Term step = Sum::difference(terms, terms.substitute(term, next), term).to_term(terms, terms.width(term));
  return is_invariant(step) ? std::optional(step) : std::nullopt;
}

void Recurrences::classify(Carried& value) const {
  const unsigned width = terms.width(value.placeholder);
  if (width == 1 || value.is_object) return;
  if (const std::optional<Term> step = step_of(value.placeholder)) {
    value.form = Form::Affine;
    value.step = *step;
    return;
  }
  const auto masked = smt::match_with_constant(terms, value.next, Op::And);
  if (masked && std::has_single_bit(masked->constant + 1)) {
    value.step = Sum::difference(terms, masked->operand, value.placeholder).to_term(terms, width);
    value.mask = masked->constant;
    if (is_invariant(value.step)) value.form = Form::Masked;
    return;
  }
  const auto scales_by = [&](Op shift, uint64_t count) {
    value.form = Form::Geometric;
    value.shift = shift;
    value.shift_count = static_cast<unsigned>(count);
  };
  const Sum own = Sum::of(terms, value.placeholder, width);
  const Sum next = Sum::of(terms, value.next, width);
  if (next.constant == 0 && next.weights.size() == 1 && next.weights.begin()->first == own.weights.begin()->first) {
    const auto factor = static_cast<uint64_t>(next.weights.begin()->second);
    if (factor > 1 && std::has_single_bit(factor)) scales_by(Op::Shl, std::countr_zero(factor));
  }
  for (const Op op : {Op::LShr, Op::AShr, Op::SDiv}) {
    const auto shifted = smt::match_with_constant(terms, value.next, op);
    if (!shifted || shifted->operand != value.placeholder) continue;
    const bool halves = ir::to_signed(shifted->constant, width) > 1 && std::has_single_bit(shifted->constant);
    if (op == Op::SDiv ? halves : shifted->constant % width != 0) {
      scales_by(op, op == Op::SDiv ? std::countr_zero(shifted->constant) : shifted->constant % width);
    }
  }
}

void Recurrences::find_cycle(size_t index) {
  constexpr size_t kMaxPeriod = 4;
  constexpr size_t kMaxTerms = 40;
  const std::vector<size_t> members = closure(carried[index].placeholder);
  std::vector<Term> nexts;
  smt::Substitution state;
  for (const size_t member : members) {
    nexts.push_back(carried[member].next);
    state.emplace(carried[member].placeholder, carried[member].first);
  }
  const std::vector<Term> parts = terms.subterms(nexts);
  if (parts.size() > kMaxTerms || std::binary_search(parts.begin(), parts.end(), counter)) return;
  std::vector<Term> cycle;
  while (cycle.size() < kMaxPeriod) {
    cycle.push_back(state.at(carried[index].placeholder));
    smt::Substitution following;
    bool is_back = true;
    for (const size_t member : members) {
      const Term value = terms.substitute(carried[member].next, state);
      following.emplace(carried[member].placeholder, value);
      is_back = is_back && value == carried[member].first;
    }
    if (is_back) {
      carried[index].form = Form::Periodic;
      carried[index].cycle = std::move(cycle);
      return;
    }
    state = std::move(following);
  }
}

Term Recurrences::geometric_form(const Carried& value, Term iteration) const {
  const unsigned width = terms.width(value.first);
  const Term zero = terms.constant(width, 0);
  const Term is_early = terms.ult(iteration, terms.constant(64, (width - 1) / value.shift_count + 1));
  const Term count = terms.mul(terms.resize(iteration, width), terms.constant(width, value.shift_count));
  const auto shifted = [&](Op op, Term start) { return terms.select(is_early, terms.binary(op, start, count), zero); };
  if (value.shift == Op::Shl || value.shift == Op::LShr) return shifted(value.shift, value.first);
  const Term is_negative = terms.slt(value.first, zero);
  const auto mirrored = [&](Term x) {
    return terms.sub(value.shift == Op::SDiv ? zero : terms.constant(width, ~0ULL), x);
  };
  return terms.select(is_negative, mirrored(shifted(Op::LShr, mirrored(value.first))), shifted(Op::LShr, value.first));
}

Term Recurrences::closed_form(const Carried& value, Term iteration) const {
  switch (value.form) {
    case Form::Invariant:
      return value.first;
    case Form::Affine:
    case Form::Masked: {
      const unsigned width = terms.width(value.first);
      const Term sum = terms.add(value.first, terms.mul(terms.resize(iteration, width), value.step));
      if (value.form == Form::Affine) return sum;
      const Term kept = terms.both(sum, terms.constant(width, value.mask));
      if (terms.range(value.first).high <= value.mask) return kept;
      return terms.select(terms.eq(iteration, terms.constant(64, 0)), value.first, kept);
    }
    case Form::Geometric:
      return geometric_form(value, iteration);
    case Form::Periodic: {
      const Term phase = terms.binary(Op::URem, iteration, terms.constant(64, value.cycle.size()));
      Term chosen = value.cycle.back();
      for (size_t i = value.cycle.size() - 1; i-- > 0;) {
        chosen = terms.select(terms.eq(phase, terms.constant(64, i)), value.cycle[i], chosen);
      }
      return chosen;
    }
    case Form::Other:
      break;
  }
  return Term::None;
}

std::vector<Term> Recurrences::arguments_of(const Carried& value, Term iteration) const {
  std::vector<Term> sources;
  for (const size_t member : closure(value.placeholder)) {
    sources.insert(sources.end(), {carried[member].first, carried[member].next});
  }
  std::vector<Term> arguments = unknowns_.variables_in(sources);
  std::erase_if(arguments, [&](Term variable) {
    return variable == counter ||
           std::any_of(carried.begin(), carried.end(), [&](const Carried& own) { return own.placeholder == variable; });
  });
  arguments.push_back(iteration);
  return arguments;
}

// `if (...) n += step` gives first + step * (how often so far). None if the value does not grow like that.
Term Recurrences::counted_form(const Carried& value, Term iteration, std::span<const Term> arguments,
                               std::vector<Fact>& facts) const {
  const unsigned width = terms.width(value.first);
  std::vector<Sum> gains;
  for (const Term leaf : alternatives_of(terms, value.next))
    gains.push_back(Sum::difference(terms, leaf, value.placeholder));
  if (gains.empty() || width == 1) return Term::None;
  smt::Interval gain = gains[0].interval(terms);
  smt::Integer unit = 0;
  for (const Sum& each : gains) {
    gain = hull(gain, each.interval(terms));
    unit = smt::gcd(unit, smt::gcd(each.stride(), each.constant));
  }
  std::erase(gains, Sum{});
  if (gains.empty()) return value.first;

  Term step = gains[0].to_term(terms, width);
  smt::Interval steps{0, 1};
  if (!is_invariant(step) || std::count(gains.begin(), gains.end(), gains[0]) != std::ssize(gains)) {
    if (gain.high <= 0) unit = -unit;
    steps = smt::cofactors_in(gain, unit);
    step = terms.constant(width, static_cast<uint64_t>(unit));
  }
  const smt::Integer most = smt::saturating_product(steps.high, terms.range(iteration).high);
  const bool is_bounded = steps.low >= 0 && most < smt::power_of_two(std::min(width, 63U));
  if (!is_bounded && terms.constant_value(step) == 1U) return Term::None;
  const Term total = unknowns_.function(
      {"a count of steps", 64, {0, is_bounded ? static_cast<uint64_t>(most) : UINT64_MAX}}, arguments);
  const auto times = [&](smt::Integer factor) {
    return terms.mul(iteration, terms.constant(64, static_cast<uint64_t>(factor)));
  };
  const Term zero = terms.constant(64, 0);
  facts.push_back({is_bounded ? terms.both(terms.ule(times(steps.low), total), terms.ule(total, times(steps.high)))
                              : terms.implies(terms.eq(iteration, zero), terms.eq(total, zero)),
                   total});
  return terms.add(value.first, terms.mul(terms.resize(total, width), step));
}

Recurrences::Solution Recurrences::solve(Term iteration) const {
  Solution solution{{{counter, iteration}}, {}, {}};
  std::vector<size_t> open;
  for (size_t i = 0; i < carried.size(); ++i) {
    if (carried[i].form == Form::Other) open.push_back(i);
    if (carried[i].form != Form::Other)
      solution.values.emplace(carried[i].placeholder, closed_form(carried[i], iteration));
  }
  const Term is_first = terms.eq(iteration, terms.constant(64, 0));
  std::vector<size_t> delayed;
  for (const size_t i : open) {
    const Carried& value = carried[i];
    const std::vector<size_t> sources = closure(value.next);
    if (std::find(sources.begin(), sources.end(), i) == sources.end()) {
      delayed.push_back(i);
      continue;
    }
    const std::vector<Term> arguments = arguments_of(value, iteration);
    Term form =
        value.steers && !value.is_object ? counted_form(value, iteration, arguments, solution.facts) : Term::None;
    if (form == Term::None) {
      const smt::SymbolInfo info{terms.info(terms.node(value.placeholder).symbol).name, terms.width(value.first),
                                 terms.range(value.next)};
      form = terms.select(is_first, value.first, unknowns_.function(info, arguments));
    }
    solution.values.emplace(value.placeholder, form);
    solution.unsolved.push_back(i);
  }

  // A value that is not on a cycle depends on fewer others than its users do.
  std::stable_sort(delayed.begin(), delayed.end(), [&](size_t a, size_t b) {
    return closure(carried[a].next).size() < closure(carried[b].next).size();
  });
  smt::Substitution earlier{{iteration, terms.sub(iteration, terms.constant(64, 1))}};
  for (const size_t i : delayed) {
    smt::Substitution known = solution.values;
    const Term before = terms.substitute(terms.substitute(carried[i].next, known), earlier);
    solution.values.emplace(carried[i].placeholder, terms.select(is_first, carried[i].first, before));
  }
  return solution;
}

}  // namespace clverify::checker::summary
