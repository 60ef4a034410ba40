// Four rules order accesses. In each, fences, orders and scopes must cover the two accesses.
//
// Lock: both work-items hold the same word, so one of them released it before the other took it.
// Flag: the later one saw a word change that only the earlier one writes, after its access.
// Counter: the later one saw a count that everybody must have added to, and the earlier one adds after its access.
// Barrier: the later one comes after a passage of a barrier across groups, and the earlier one before it.
//
// A fifth shows that they cannot both happen: each work-item would have won the same claim.
//
// Between two barriers the leader of a group can stand for any of its work-items.
#include "checker/protocols/hand_overs.h"

#include <algorithm>
#include <array>

#include "checker/protocols/global_barrier.h"

namespace clverify::checker::protocols {

using smt::Term;

namespace {

bool initialises(const Word& word, const Access& access) {
  return std::count(word.initialisers.begin(), word.initialisers.end(), &access) != 0;
}

// A word cannot order its own accesses.
bool touches(const Word& word, const Access& access) { return word.has(access) || initialises(word, access); }

// The one exception: a counter orders its additions before its plain reset.
bool is_reset_after(const Word& counter, const Access& addition, const Access& reset) {
  return counter.writes.front() == &addition && std::count(counter.resets.begin(), counter.resets.end(), &reset) != 0;
}

}  // namespace

std::vector<HandOvers::Side> HandOvers::sides_for(const Access& access, prover::Pair* as_second, bool needs_first,
                                                  bool needs_last) const {
  std::vector<Side> sides{{access, {&access, &access}, as_second}};
  if (const std::optional<Span> span = history_.leaders_span(access, needs_first, needs_last))
    sides.push_back({access, *span, as_second});
  return sides;
}

Term HandOvers::said_of(const Side& side, Term term) const {
  term = history_.of(side.span, term);
  return side.as_second != nullptr ? side.as_second->second(term) : term;
}

// The same, with all that was known of the term when the span began.
Term HandOvers::learnt_of(const Side& side, Term term, Argument& argument) const {
  history_.add_known(side.span, *side.span.first, term, side.as_second, argument.known);
  return said_of(side, term);
}

bool HandOvers::convinces(const Argument& argument) const {
  if (history_.terms.is_false(argument.claim)) return false;
  std::vector<Term> conjuncts = argument.known;
  conjuncts.push_back(history_.terms.negate(argument.claim));
  return history_.refutes(conjuncts);
}

// Whether the sides are different work-items, for whom equal offsets of this atomic mean one word.
Term HandOvers::are_rivals(const Access& atomic, const Side& a, const Side& b, prover::Pair& pair) const {
  smt::Terms& terms = history_.terms;
  const Term share_memory = atomic.region == summary::kLocalMemory ? pair.share_group() : terms.truth(true);
  if (!a.span.is_leaders && !b.span.is_leaders) return share_memory;
  return terms.both(share_memory, terms.negate(pair.share_group()));
}

void HandOvers::by_claim(const Word& word, const Side& a, const Side& b, Argument& argument) const {
  smt::Terms& terms = history_.terms;
  const auto prize_of = [&](const Word::Claim& claim, const Side& side) {
    const Event& now = *side.span.first;
    const Term none = terms.constant(terms.width(claim.won), 0);
    const Term won =
        terms.select(history_.happened(*claim.access, now), history_.seen(claim.won, *claim.access, now), none);
    return std::pair(learnt_of(side, won, argument),
                     said_of(side, history_.seen(claim.access->address.offset, *claim.access, now)));
  };
  for (const Word::Claim& x : word.claims) {
    if (x.access->position >= a.span.first->position) continue;
    const auto [won, address] = prize_of(x, a);
    for (const Word::Claim& y : word.claims) {
      if (y.access->position >= b.span.first->position) continue;
      const auto [other_won, other_address] = prize_of(y, b);
      const Term both_won = terms.binary(ir::Op::And, won, other_won);
      const Term clash = terms.both(terms.eq(address, other_address),
                                    terms.negate(terms.eq(both_won, terms.constant(terms.width(won), 0))));
      argument.claim = terms.either(argument.claim, terms.both(clash, are_rivals(*x.access, a, b, argument.pair)));
    }
  }
}

// A plain atomic store ends a release sequence. If one unlocks, a hand-over may pass through a holder in any group.
Need HandOvers::need_for(const Word& lock, Need need) const {
  for (const Access* release : lock.writes) {
    if (!release->reads && release->region == summary::kGlobalMemory && !history_.launch.self.group_variables.empty())
      need.scope = std::max(need.scope, release->instruction->sync.scope);
  }
  return need;
}

// Whoever unlocks by a plain atomic store must also pass on what they acquired.
bool HandOvers::lock_covers(const Word& lock, const Side& side, const Need& need) const {
  return std::all_of(lock.writes.begin(), lock.writes.end(), [&](const Access* release) {
    const bool is_later = release->position > side.span.last->position &&
                          !history_.summary.guards.excludes(release->guard, side.span.last->guard);
    if (is_later && !history_.releases(*side.span.last, *release, need)) return false;
    return release->reads || std::all_of(lock.acquires.begin(), lock.acquires.end(), [&](const Word::Acquire& acquire) {
             return history_.passes_on(*acquire.access, acquire.succeeds, *release, need);
           });
  });
}

void HandOvers::by_lock(const Word& lock, const Side& a, const Side& b, Argument& argument) const {
  smt::Terms& terms = history_.terms;
  const Need need = need_for(lock, argument.need);
  struct Holding {
    Term holds;
    Term address;
  };
  const auto holdings_of = [&](const Side& side) {
    std::vector<Holding> holdings;
    for (const Word::Acquire& acquire : lock.acquires) {
      const Access& taking = *acquire.access;
      const Event& first = *side.span.first;
      const Event& last = *side.span.last;
      // A loop that only one of the two barriers is in could hide a release between them.
      if (taking.position >= first.position || first.loop != last.loop) continue;
      const Term holds = terms.both(history_.acquired(taking, first, need), still_holds(history_, lock, acquire, last));
      holdings.push_back(
          {learnt_of(side, holds, argument), said_of(side, history_.seen(taking.address.offset, taking, first))});
    }
    return holdings;
  };
  const std::vector<Holding> of_a = holdings_of(a);
  const std::vector<Holding> of_b = holdings_of(b);
  if (of_a.empty() || of_b.empty() || !lock_covers(lock, a, need) || !lock_covers(lock, b, need)) return;

  const Term is_one_lock = are_rivals(*lock.acquires.front().access, a, b, argument.pair);
  for (const Holding& x : of_a) {
    for (const Holding& y : of_b) {
      const Term both_hold = terms.both(terms.both(x.holds, y.holds), terms.eq(x.address, y.address));
      argument.claim = terms.either(argument.claim, terms.both(both_hold, is_one_lock));
    }
  }
}

// Whether nobody else can write the word that the setter is going to write.
bool HandOvers::is_sole_setter(const Word& flag, const Side& setter) const {
  const Access& write = *flag.writes.front();
  const Term address = write.address.offset;
  if (!setter.span.is_leaders) return !history_.may_meet(setter.access, write, prover::Relation::Any, address, address);
  return flag.is_written_by_leaders && !history_.may_meet(*setter.span.last, write, prover::Relation::OtherGroup,
                                                          history_.launch.of_leader(address), address);
}

bool HandOvers::starts_unsignalled(const Word& word, const Access& read) {
  const unsigned width = ir::width_of(read.type);
  return word.counts_down ? first_values_.surely_starts_at(read, history_.terms.resize(word.takers, width))
                          : first_values_.starts_at(word, read, history_.terms.constant(width, 0));
}

void HandOvers::by_signal(const Word& word, const Side& earlier, const Side& later, Argument& argument) {
  smt::Terms& terms = history_.terms;
  const Access& write = *word.writes.front();
  const bool is_counter = word.protocol == Word::Protocol::Counter;
  if ((write.position <= earlier.span.last->position && earlier.span.last != &write) ||
      !history_.releases(*earlier.span.last, write, argument.need))
    return;
  if (!is_counter && !is_sole_setter(word, earlier)) return;
  const Term zero = terms.constant(ir::width_of(write.type), 0);

  std::vector<const Access*> reads = word.resets.empty() ? word.reads : std::vector<const Access*>();
  if (is_counter) reads.push_back(&write);
  for (const Access* read : reads) {
    const Event& now = *later.span.first;
    if (read->position >= now.position) continue;
    const Term value = history_.seen(read->loaded, *read, now);
    Term is_signalled = terms.negate(terms.eq(value, zero));
    Term is_from_earlier = terms.eq(said_of(earlier, write.address.offset),
                                    said_of(later, history_.seen(read->address.offset, *read, now)));
    if (is_counter) {
      is_signalled = shows_full_count(terms, word, *read, value);
      if (word.is_written_by_leaders)
        is_from_earlier = terms.both(is_from_earlier, said_of(earlier, history_.launch.is_leader()));
    }
    Argument attempt = argument;
    const Term sees = learnt_of(later, terms.both(history_.acquired(*read, now, argument.need), is_signalled), attempt);
    attempt.claim = terms.both(sees, is_from_earlier);
    // A precondition is worth inferring only for a signal that can help.
    attempt.known.push_back(attempt.claim);
    if (history_.refutes(attempt.known) || !starts_unsignalled(word, *read)) continue;
    attempt.known.pop_back();
    argument.known = std::move(attempt.known);
    argument.claim = terms.either(argument.claim, attempt.claim);
  }
}

// Returns whether that completes the argument.
bool HandOvers::by_barrier(const Word& barrier, const Access& a, const Access& b, Argument argument) {
  if (touches(barrier, a) || touches(barrier, b) || !passages_cover(history_, barrier, argument.need)) return false;
  const std::array sides{Side{a, {&a, &a}}, Side{b, {&b, &b}, &argument.pair}};
  for (size_t first = 0; first < sides.size(); ++first) {
    const Side& earlier = sides[first];
    const Side& later = sides[1 - first];
    const Term begun = learnt_of(earlier, passages_begun(history_, barrier, earlier.access, argument.need), argument);
    const Term ended = learnt_of(later, passages_ended(history_, barrier, later.access, argument.need), argument);
    argument.claim = history_.terms.either(argument.claim, history_.terms.ult(begun, ended));
  }
  return convinces(argument) && starts_unsignalled(barrier, *barrier.writes.front());
}

bool HandOvers::order(const Access& a, const Access& b, prover::Pair& pair, std::span<const Term> conflict) {
  const auto has_rule = [](const Word& word) { return word.protocol != Word::Protocol::None || !word.claims.empty(); };
  if (a.is_async() || b.is_async() || std::none_of(words_.begin(), words_.end(), has_rule)) return false;
  // A rule takes its word's first stores to come before all its atomics. A barrier ensures that, but a lock does not.
  const auto would_spoil = [&](const Word& word) {
    return has_rule(word) && ((initialises(word, a) && word.has(b)) || (initialises(word, b) && word.has(a)));
  };
  if (std::any_of(words_.begin(), words_.end(), would_spoil)) return false;
  Argument argument{{a.region, ir::Scope::Device, a.instruction->flags.is_volatile && b.instruction->flags.is_volatile},
                    pair,
                    {conflict.begin(), conflict.end()},
                    pair.share_group()};
  if (convinces(argument)) argument.need.scope = ir::Scope::WorkGroup;
  argument.claim = history_.terms.truth(false);

  const auto by_claims = [&](const Word& word) {
    for (const Side& x : sides_for(a, nullptr, true, false)) {
      for (const Side& y : sides_for(b, &pair, true, false)) by_claim(word, x, y, argument);
    }
  };
  for (const Word& word : words_) {
    if (touches(word, a) || touches(word, b)) continue;
    if (word.protocol != Word::Protocol::Counter) by_claims(word);
    if (!word.is_lock()) continue;
    for (const Side& x : sides_for(a, nullptr, true, true)) {
      for (const Side& y : sides_for(b, &pair, true, true)) by_lock(word, x, y, argument);
    }
  }
  if (convinces(argument)) return true;

  const auto by_signals = [&](const Word& word, const Access& first, prover::Pair* first_as, const Access& then,
                              prover::Pair* then_as) {
    for (const Side& earlier : sides_for(first, first_as, false, true)) {
      for (const Side& later : sides_for(then, then_as, true, false)) by_signal(word, earlier, later, argument);
    }
  };
  const size_t inferred = first_values_.preconditions.size();
  for (const Word& word : words_) {
    if (word.protocol == Word::Protocol::Counter && is_reset_after(word, a, b)) by_signals(word, a, nullptr, b, &pair);
    if (word.protocol == Word::Protocol::Counter && is_reset_after(word, b, a)) by_signals(word, b, &pair, a, nullptr);
    const bool signals = word.protocol == Word::Protocol::Flag || word.protocol == Word::Protocol::Counter;
    if (!signals || touches(word, a) || touches(word, b)) continue;
    by_signals(word, a, nullptr, b, &pair);
    by_signals(word, b, &pair, a, nullptr);
  }
  if (convinces(argument)) return true;
  for (const Word& word : words_) {
    if (word.protocol == Word::Protocol::Barrier && by_barrier(word, a, b, argument)) return true;
    if (word.protocol != Word::Protocol::Counter || word.claims.empty() ||
        !starts_unsignalled(word, *word.writes.front()))
      continue;
    by_claims(word);
    if (convinces(argument)) return true;
  }
  first_values_.preconditions.resize(inferred);
  return false;
}

}  // namespace clverify::checker::protocols
