// An addition of n that returns t owns the numbers from t to t + n - 1. They are its alone, modulo the width, if all
// additions to that counter go the same way, their total is no more than its range, and no store resets it in between.
// A plain store by another group, or in the same barrier interval, would be a race, which is looked for anyway.
#include "checker/prover/tickets.h"

#include <algorithm>

#include "checker/prover/obligations.h"
#include "checker/summary/sum.h"
#include "smt/bounds.h"

namespace clverify::checker::prover {

using smt::Term;
using summary::Access;

Tickets::Tickets(smt::Solver& solver, const summary::SummarisedLaunch& subject)
    : solver_(solver), subject_(subject), terms_(subject.launch->context.terms) {
  constexpr size_t kMaxTickets = 64;
  for (const Access& access : subject.summary.accesses) {
    if (!access.is_addition() || tickets_.size() == kMaxTickets) continue;
    if (std::optional<Ticket> ticket = ticket_for(access)) tickets_.push_back(std::move(*ticket));
  }
}

std::optional<Tickets::Ticket> Tickets::ticket_for(const Access& access) const {
  if (access.region == summary::kUnshared || !stays_in_bounds(solver_, subject_, access)) return std::nullopt;
  const summary::SymbolicLaunch& launch = *subject_.launch;
  const auto gain_of = [&](const Access& addition) {
    const smt::Interval amounts = smt::interval_of(terms_, addition.stored, true);
    return addition.instruction->as<ir::AtomicOp>() == ir::AtomicOp::Add ? amounts : -amounts;
  };
  Ticket ticket{&access, gain_of(access).high > 0};
  smt::Integer each = 0;
  smt::Integer in_all = 0;
  ticket.is_leaders = access.region == summary::kGlobalMemory;
  for (const Access& other : subject_.summary.accesses) {
    if (other.root != access.root || !other.writes) continue;
    const bool are_fixed = terms_.constant_value(other.address.offset) && terms_.constant_value(access.address.offset);
    if (are_fixed && terms_.is_false(summary::overlap(terms_, other.address, other.size, access.address, access.size)))
      continue;
    if (!other.is_atomic()) {
      ticket.resets.push_back(&other);
      continue;
    }
    if (!other.is_addition() || other.type != access.type ||
        !summary::is_aligned(other.address, ir::size_of(other.type))) {
      return std::nullopt;
    }
    const smt::Interval gain = ticket.rises ? gain_of(other) : -gain_of(other);
    if (gain.low < 0) return std::nullopt;
    if (gain.high > 0) ticket.is_leaders = ticket.is_leaders && is_by_leaders(other);
    const Additions additions = additions_of(other, gain.high, ticket.rises);
    each = std::min(smt::kInfinity, each + additions.by_each);
    in_all = std::min(smt::kInfinity, in_all + additions.by_all);
  }
  if (!ticket.resets.empty() && subject_.options.untrusted.contains(access.root)) return std::nullopt;

  const Term items = launch.total(access.region == summary::kLocalMemory ? ir::WorkItemQuery::EnqueuedLocalSize
                                  : ticket.is_leaders                    ? ir::WorkItemQuery::NumGroups
                                                                         : ir::WorkItemQuery::GlobalSize);
  const uint64_t most_items = terms_.constant_value(items) ? terms_.range(items).high
                                                           : std::min(terms_.range(items).high, summary::kMaxWorkItems);
  if (smt::saturating_product(each, most_items) + in_all > INT64_MAX) return std::nullopt;
  ticket.total = terms_.add(terms_.mul(items, terms_.constant(64, static_cast<uint64_t>(each))),
                            terms_.constant(64, static_cast<uint64_t>(in_all)));
  const bool is_negated = ticket.rises != (access.instruction->as<ir::AtomicOp>() == ir::AtomicOp::Add);
  ticket.amount =
      is_negated ? terms_.sub(terms_.constant(terms_.width(access.stored), 0), access.stored) : access.stored;
  return ticket;
}

// `gain` is the most that one addition moves the counter.
Tickets::Additions Tickets::additions_of(const Access& access, smt::Integer gain, bool rises) const {
  constexpr smt::Integer kMany = INT32_MAX / 1024;  // from here on, a loop's own bound may be of no use
  const summary::Summary& summary = subject_.summary;
  const std::vector<summary::LoopId> around = summary.loops_around(access.loop);
  smt::Integer most = gain;
  smt::Integer in_a_round = gain;  // of the outermost loop
  for (auto id = around.rbegin(); id != around.rend(); ++id) {
    const summary::Loop& loop = summary.loops[*id];
    const bool goes_on = summary.guards.implies(access.guard, loop.latch);
    in_a_round = most;
    most = smt::saturating_product(most, smt::Integer{terms_.range(loop.counter).high} + (goes_on ? 0 : 1));
  }
  if (most <= kMany || around.empty()) return {most};
  if (const smt::Integer window = rises ? window_of_queue(access) : 0; window > 0) return {gain, window + 2 * gain};

  // If another counter hands out the loop's work, all the work-items together go round once for each of its tickets.
  for (const Ticket& queue : tickets_) {
    const Access& draw = *queue.access;
    const bool drives_loop =
        draw.loop == around.front() && summary.guards.implies(summary.loops[draw.loop].latch, draw.guard);
    const bool is_sole = terms_.constant_value(draw.address.offset) &&
                         (draw.region == summary::kGlobalMemory || draw.region == access.region);
    if (!drives_loop || !is_sole || !never_repeats(draw)) continue;
    if (const smt::Integer rounds = window_of_queue(draw); rounds > 0)
      return {in_a_round, smt::saturating_product(rounds, in_a_round)};
  }
  return {most};
}

// A work queue's loop goes on only with a ticket from some window of values, and each work-item draws at most one
// outside it. Returns the window's size, or 0 if none is found.
smt::Integer Tickets::window_of_queue(const Access& access) const {
  const summary::Summary& summary = subject_.summary;
  const auto is_reset = [&](const Access& other) {
    return other.root == access.root && other.writes && !other.is_atomic() && other.loop != ir::kNone;
  };
  if (ir::width_of(access.type) != 32 || summary.loops_around(access.loop).size() != 1 ||
      std::any_of(summary.accesses.begin(), summary.accesses.end(), is_reset))
    return 0;
  const std::array goes_on{summary.guards.condition(access.guard),
                           summary.guards.condition(summary.loops[access.loop].latch)};
  constexpr uint64_t kQuarter = uint64_t{1} << 30;
  if (solver_.proves(goes_on, terms_.ult(access.loaded, terms_.constant(32, 2 * kQuarter)), smt::Effort::Cheap))
    return 2 * kQuarter;
  return solver_.proves(goes_on, terms_.slt(access.loaded, terms_.constant(32, kQuarter)), smt::Effort::Cheap)
             ? 3 * kQuarter
             : 0;
}

bool Tickets::is_by_leaders(const Access& access) const {
  return solver_.proves(subject_.summary.guards.conjuncts(access.guard), subject_.launch->is_leader(),
                        smt::Effort::Cheap);
}

bool Tickets::never_repeats(const Access& access) const {
  return std::any_of(tickets_.begin(), tickets_.end(), [&](const Ticket& ticket) {
    return ticket.access == &access && terms_.range(ticket.amount).low > 0 && resets_come_first(ticket, access) &&
           terms_.range(ticket.total).high <= ir::mask_of(ir::width_of(access.type));
  });
}

void Tickets::keep_leaders_apart(const Ticket& ticket, Pair& pair, std::vector<Term>& conjuncts) const {
  const Access& access = *ticket.access;
  const summary::SymbolicLaunch& launch = *subject_.launch;
  const Term takes = launch.of_leader(subject_.summary.guards.condition(access.guard));
  const Term offset = launch.of_leader(access.address.offset);
  const Term own = launch.of_leader(access.loaded);
  const Term other = pair.second(own);
  const Term amount = launch.of_leader(ticket.amount);
  const Term both_take = terms_.both(terms_.both(takes, pair.second(takes)), terms_.eq(offset, pair.second(offset)));
  const Term gap = ticket.rises ? terms_.sub(other, own) : terms_.sub(own, other);
  const Term apart = terms_.both(
      terms_.ule(amount, gap), terms_.ule(pair.second(amount), terms_.sub(terms_.constant(terms_.width(gap), 0), gap)));
  conjuncts.push_back(
      terms_.implies(terms_.both(both_take, terms_.negate(pair.share_group())),
                     terms_.constant_value(amount) == 1U ? terms_.negate(terms_.eq(own, other)) : apart));
}

bool Tickets::resets_come_first(const Ticket& ticket, const summary::Event& event) const {
  const auto outermost = [&](summary::LoopId loop) { return subject_.summary.loops_around(loop).front(); };
  return std::all_of(ticket.resets.begin(), ticket.resets.end(), [&](const Access* reset) {
    const bool share_loop =
        reset->loop != ir::kNone && event.loop != ir::kNone && outermost(reset->loop) == outermost(event.loop);
    return reset->position < event.position && !share_loop;
  });
}

void bound_tickets(smt::Solver& solver, summary::SummarisedLaunch& subject) {
  smt::Terms& terms = subject.launch->context.terms;
  const Tickets tickets(solver, subject);
  for (const Tickets::Ticket& ticket : tickets.tickets_) {
    const Access& access = *ticket.access;
    if (access.reset_to == Term::None) continue;
    const Term moved =
        ticket.rises ? terms.sub(access.loaded, access.reset_to) : terms.sub(access.reset_to, access.loaded);
    const Term is_bounded =
        terms.ule(terms.resize(moved, 64), terms.sub(ticket.total, terms.resize(ticket.amount, 64)));
    subject.summary.facts.push_back({is_bounded, access.loaded, access.guard, access.loop, access.position});
    if (!ticket.is_leaders || access.loop != ir::kNone) continue;
    const Term if_taken = terms.implies(subject.summary.guards.condition(access.guard), is_bounded);
    subject.summary.facts.push_back({subject.launch->of_leader(if_taken), subject.launch->of_leader(access.loaded),
                                     summary::kAlways, ir::kNone, access.position});
  }
}

void Tickets::keep_apart(const summary::Event& a, const summary::Event& b, Pair& pair, Intervals& intervals,
                         std::vector<Term>& conjuncts) const {
  if (tickets_.empty()) return;
  const std::vector<Term> parts = terms_.subterms(conjuncts);
  const auto is_mentioned = [&](Term term) { return std::binary_search(parts.begin(), parts.end(), term); };
  const summary::Guards& guards = subject_.summary.guards;
  for (const Ticket& first : tickets_) {
    const Access& x = *first.access;
    if (first.is_leaders && x.loop == ir::kNone && is_mentioned(subject_.launch->of_leader(x.loaded)) &&
        never_repeats(x)) {
      keep_leaders_apart(first, pair, conjuncts);
    }
    for (const Ticket& second : tickets_) {
      const Access& y = *second.access;
      if (x.root != y.root || x.type != y.type || !is_mentioned(x.loaded) || !is_mentioned(pair.second(y.loaded)))
        continue;
      if (x.position > a.position || y.position > b.position) continue;
      const unsigned width = ir::width_of(x.type);
      const Term zero = terms_.constant(width, 0);
      const Term other_amount = pair.second(second.amount);
      Term applies = terms_.both(guards.condition(x.guard, a.guard), pair.second(guards.condition(y.guard, b.guard)));
      applies = terms_.both(
          applies, terms_.both(pair.are_distinct(), terms_.eq(x.address.offset, pair.second(y.address.offset))));
      applies = terms_.both(applies, terms_.both(terms_.ult(zero, first.amount), terms_.ult(zero, other_amount)));
      if (width < 64)
        applies = terms_.both(applies, terms_.ule(first.total, terms_.constant(64, uint64_t{1} << width)));
      if (x.region == summary::kLocalMemory) applies = terms_.both(applies, pair.share_group());
      if (!resets_come_first(first, x) || !resets_come_first(first, y)) {
        const Term is_one_interval = intervals.may_coincide(x.epochs[x.region], y.epochs[y.region], pair);
        const bool is_sure = x.epochs[x.region] == y.epochs[y.region] &&
                             subject_.summary.epochs[x.epochs[x.region]].begins <= summary::Epoch::Begins::AtBarrier;
        applies = terms_.both(
            applies, terms_.either(terms_.negate(pair.share_group()), is_sure ? is_one_interval : terms_.truth(false)));
      }
      Term gap = terms_.sub(pair.second(y.loaded), x.loaded);
      if (!first.rises) gap = terms_.sub(zero, gap);
      const bool are_units = terms_.constant_value(first.amount) == 1U && terms_.constant_value(other_amount) == 1U;
      const Term apart =
          are_units ? terms_.negate(terms_.eq(x.loaded, pair.second(y.loaded)))
                    : terms_.both(terms_.ule(first.amount, gap), terms_.ule(other_amount, terms_.sub(zero, gap)));
      if (first.rises == second.rises) conjuncts.push_back(terms_.implies(applies, apart));
    }
  }
}

}  // namespace clverify::checker::prover
