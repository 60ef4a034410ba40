// A test `e < limit` whose side e grows by a fixed step bounds the loop only if e cannot wrap before the test fails.
// That is shown by ranges, or by the solver. Failing such a test, the closed forms are tried at ever later iterations:
// they are exact, so an iteration at which the loop surely stops is a bound, whatever has wrapped.
#include "checker/summary/trip_count.h"

#include <algorithm>

#include "smt/bounds.h"
#include "smt/rewrite/rewrites.h"

namespace clverify::checker::summary {

using ir::Op;
using smt::Integer;
using smt::Interval;
using smt::Term;

// `side`, which is `moving` or an extension of it, is compared with `limit`.
struct TripCount::Test {
  Term condition = Term::None;
  Term side = Term::None;
  Term moving = Term::None;
  Term limit = Term::None;
  bool compares_signed = false;
  bool is_strict = false;
  Monotone motion;
};

TripCount::TripCount(const Recurrences& loop, const Entails& entails) : loop_(loop), terms_(loop.terms) {
  const Term never = terms_.constant(64, UINT64_MAX);
  Term least = never;
  bool is_closed = true;
  for (const Term condition : loop.continues) {
    Term trips = Term::None;
    if (loop.is_invariant(condition)) {
      trips = terms_.select(condition, never, terms_.constant(64, 0));
      bound = std::min(bound, terms_.range(trips).high);
    } else if (const std::optional<Test> test = ordering_test(condition)) {
      if (!follow(*test, entails, trips)) is_exact = false;
    } else if (!follow_inequality(condition, trips)) {
      is_exact = false;
    }
    is_closed = is_closed && trips != Term::None;
    if (is_closed) least = terms_.select(terms_.ule(trips, least), trips, least);
  }
  if (is_closed && bound != UINT64_MAX) {
    last = least;
    bound = std::min(bound, terms_.range(last).high);
  }
  if (is_exact || bound == 0) return;
  simulate();
  if (bound == UINT64_MAX) search();
}

std::optional<TripCount::Test> TripCount::ordering_test(Term condition) const {
  const smt::Node& node = terms_.node(condition);
  if (node.kind != smt::NodeKind::Operation || !smt::is_ordering(node.operation.op)) return std::nullopt;
  const bool rises = loop_.is_invariant(node.operands[1]);
  if (!rises && !loop_.is_invariant(node.operands[0])) return std::nullopt;
  Test test{condition,
            node.operands[rises ? 0 : 1],
            node.operands[rises ? 0 : 1],
            node.operands[rises ? 1 : 0],
            smt::is_signed_ordering(node.operation.op),
            smt::is_strict_ordering(node.operation.op),
            {}};
  bool is_signed = test.compares_signed;
  for (const Op extension : {Op::ZExt, Op::SExt}) {
    if (const std::optional<smt::Shape> extended = smt::match(terms_, test.side, extension)) {
      test.moving = extended->a;
      is_signed = extension == Op::SExt;
    }
  }
  const std::optional<Term> step = loop_.step_of(test.moving);
  if (!step) return std::nullopt;
  test.motion = {loop_.at_first(test.moving), *step, is_signed, rises};
  return test;
}

bool TripCount::follow(const Test& test, const Entails& entails, Term& trips) {
  const auto& [first, step, is_signed, rises] = test.motion;
  const unsigned width = terms_.width(first);
  const Term zero = terms_.constant(width, 0);
  const Term speed = rises ? step : terms_.sub(zero, step);
  const auto holds = [&](Term goal) { return terms_.is_true(goal) || (!terms_.is_false(goal) && entails({}, goal)); };
  // Negative numbers are out of order in an unsigned comparison.
  if (is_signed && !test.compares_signed && !(rises && holds(terms_.sle(zero, first)))) return false;
  const bool advances = holds(terms_.slt(zero, speed));
  if (!advances && (speed == zero || !holds(terms_.sle(zero, speed)))) return false;

  // From here on, a falling test is the mirror image of a rising one.
  const auto mirrored = [&](Interval values) { return values * (test.motion.rises ? 1 : -1); };
  const Interval speeds = intersect(smt::interval_of(terms_, speed, true), Interval::at_least(1));
  const Integer end = mirrored(Interval::of_type(width, is_signed)).high;
  const Integer furthest = std::min(
      end, mirrored(smt::interval_of(terms_, test.limit, test.compares_signed)).high - (test.is_strict ? 1 : 0));
  if (furthest + speeds.high > end) {
    const Term has_moved_on =
        terms_.binary(smt::ordering(is_signed, false), rises ? first : test.moving, rises ? test.moving : first);
    const Term stays = terms_.does_not_wrap(rises ? Op::Add : Op::Sub, test.moving, speed, is_signed);
    if (!entails({test.condition, has_moved_on}, stays)) return false;
  }
  monotones_.push_back(test.motion);
  if (!advances) return false;  // with a step of 0 the loop never ends, but nothing wraps
  const Integer distance = furthest - mirrored(smt::interval_of(terms_, first, is_signed)).low;
  bound = static_cast<uint64_t>(std::min<Integer>(bound, distance < 0 ? 0 : distance / speeds.low + 1));

  if (!terms_.constant_value(speed)) return true;
  const Term start = loop_.at_first(test.side);
  const Term gap = terms_.resize(rises ? terms_.sub(test.limit, start) : terms_.sub(start, test.limit), 64);
  const Term one = terms_.constant(64, 1);
  const Term passed = terms_.binary(Op::UDiv, test.is_strict ? terms_.sub(gap, one) : gap, terms_.resize(speed, 64));
  trips = terms_.select(loop_.at_first(test.condition), terms_.add(passed, one), terms_.constant(64, 0));
  return true;
}

// `e != limit`, where the step divides the distance.
bool TripCount::follow_inequality(Term condition, Term& trips) {
  const std::optional<smt::Shape> equal = smt::match(terms_, terms_.negate(condition), Op::Eq);
  if (!equal || terms_.width(equal->a) == 1) return false;
  const unsigned width = terms_.width(equal->a);
  const Term difference = terms_.sub(equal->a, equal->b);
  const std::optional<Term> step = loop_.step_of(difference);
  const int64_t speed = step ? ir::to_signed(terms_.constant_value(*step).value_or(0), width) : 0;
  if (speed == 0) return false;
  const Term start = loop_.at_first(difference);
  const Term distance = speed < 0 ? start : terms_.sub(terms_.constant(width, 0), start);
  const auto pace = static_cast<uint64_t>(smt::magnitude(speed));
  const Sum parts = Sum::of(terms_, distance, width);
  const bool divides = std::has_single_bit(pace)
                           ? smt::gcd(parts.stride(), parts.constant) % pace == 0
                           : terms_.constant_value(distance) && *terms_.constant_value(distance) % pace == 0;
  if (!divides) return false;
  trips = terms_.resize(terms_.binary(Op::UDiv, distance, terms_.constant(width, pace)), 64);
  bound = std::min(bound, terms_.range(trips).high);
  limits_.push_back(trips);
  return true;
}

// Steps through the first iterations, for tests on values such as `n = (n + 1) / 2` or `s *= 2`.
void TripCount::simulate() {
  constexpr uint64_t kMaxSteps = 65;
  using Form = Carried::Form;
  for (const Term condition : loop_.continues) {
    const std::vector<size_t> members = loop_.closure(condition);
    const auto is_linear = [&](size_t i) { return loop_.carried[i].form == Form::Affine; };
    if (std::all_of(members.begin(), members.end(), is_linear)) continue;
    smt::Substitution state;
    for (const size_t i : members) state.emplace(loop_.carried[i].placeholder, loop_.carried[i].first);
    bool is_tractable = true;
    for (uint64_t iteration = 0; is_tractable && iteration < std::min(bound, kMaxSteps); ++iteration) {
      if (terms_.is_false(terms_.substitute(condition, state))) {
        bound = iteration;
        was_simulated = true;
        break;
      }
      smt::Substitution following;
      for (const size_t i : members) {
        const Carried& value = loop_.carried[i];
        const Term next = value.form == Form::Other ? terms_.substitute(value.next, state)
                                                    : loop_.closed_form(value, terms_.constant(64, iteration + 1));
        is_tractable = is_tractable && (value.form != Form::Other || terms_.constant_value(next));
        following.emplace(value.placeholder, next);
      }
      state = std::move(following);
    }
  }
}

// For tests such as `base + i * size < n`, whose sides are not affine in the machine's arithmetic.
void TripCount::search() {
  constexpr uint64_t kLatest = UINT32_MAX;
  for (const Term condition : loop_.continues) {
    std::vector<size_t> members = loop_.closure(condition);
    std::erase_if(members, [&](size_t i) { return loop_.carried[i].form != Carried::Form::Affine; });
    if (members.empty() || loop_.mentions_counter(condition)) continue;
    const auto stops_at = [&](uint64_t iteration) {
      smt::Substitution state;
      for (const size_t i : members) {
        state.emplace(loop_.carried[i].placeholder,
                      loop_.closed_form(loop_.carried[i], terms_.constant(64, iteration)));
      }
      return terms_.is_false(terms_.substitute(condition, state));
    };
    uint64_t stopped = 0;
    while (stopped <= kLatest && !stops_at(stopped)) stopped = stopped * 2 + 1;
    if (stopped > kLatest) continue;
    for (uint64_t running = stopped / 2; running + 1 < stopped;) {
      const uint64_t middle = running + (stopped - running) / 2;
      (stops_at(middle) ? stopped : running) = middle;
    }
    bound = std::min(bound, stopped);
  }
}

Term TripCount::known_of(Term counter) const {
  Term known = terms_.truth(true);
  for (const Term limit : limits_) known = terms_.both(known, terms_.ule(counter, limit));
  for (const auto& [first, step, is_signed, rises] : monotones_) {
    const unsigned width = terms_.width(first);
    const Interval type = Interval::of_type(width, is_signed);
    const Term speed = terms_.resize(rises ? step : terms_.sub(terms_.constant(width, 0), step), 64);
    const Term start = terms_.resize(first, 64, is_signed);
    const Term end = terms_.constant(64, static_cast<uint64_t>(rises ? type.high : type.low));
    const Term room = rises ? terms_.sub(end, start) : terms_.sub(start, end);
    known = terms_.both(known, terms_.does_not_wrap(Op::Mul, counter, speed, false));
    known = terms_.both(known, terms_.ule(terms_.mul(counter, speed), room));
  }
  return known;
}

}  // namespace clverify::checker::summary
