// An addition of n that returns t owns the numbers from t to t + n - 1. They are its alone, modulo the width, if all
// additions to that counter go the same way, their total is no more than its range, and no store resets it in between.
// A plain store by another group, or in the same barrier interval, would be a race, which is looked for anyway.
#include "checker/prover/tickets.h"

#include <algorithm>

#include "checker/summary/sum.h"
#include "smt/bounds.h"

namespace clverify::checker::prover {

using smt::Term;
using summary::Access;

Tickets::Tickets(const summary::SummarisedLaunch& subject) : subject_(subject), terms_(subject.launch->context.terms) {
  constexpr size_t kMaxTickets = 64;
  for (const Access& access : subject.summary.accesses) {
    if (!access.is_addition() || tickets_.size() == kMaxTickets) continue;
    if (std::optional<Ticket> ticket = ticket_for(access)) tickets_.push_back(std::move(*ticket));
  }
}

std::optional<Tickets::Ticket> Tickets::ticket_for(const Access& access) const {
  const summary::SymbolicLaunch& launch = *subject_.launch;
  const auto gain_of = [&](const Access& addition) {
    const smt::Interval amounts = smt::interval_of(terms_, addition.stored, true);
    return addition.instruction->as<ir::AtomicOp>() == ir::AtomicOp::Add ? amounts : -amounts;
  };
  Ticket ticket{&access, gain_of(access).high > 0};
  smt::Integer each = 0;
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
    smt::Integer most = gain.high;
    for (const summary::LoopId id : subject_.summary.loops_around(other.loop)) {
      const summary::Loop& loop = subject_.summary.loops[id];
      const bool goes_on = subject_.summary.guards.implies(other.guard, loop.latch);
      most = smt::saturating_product(most, smt::Integer{terms_.range(loop.counter).high} + (goes_on ? 0 : 1));
    }
    each = std::min(smt::kInfinity, each + most);
  }
  if (!ticket.resets.empty() && subject_.options.untrusted.contains(access.root)) return std::nullopt;

  Term items = terms_.constant(64, 1);
  const bool is_local = access.region == summary::kLocalMemory;
  for (size_t d = 0; d < 3; ++d) {
    items = terms_.mul(
        items, launch.query(is_local ? ir::WorkItemQuery::EnqueuedLocalSize : ir::WorkItemQuery::GlobalSize, d));
  }
  const uint64_t most_items = terms_.constant_value(items) ? terms_.range(items).high
                                                           : std::min(terms_.range(items).high, summary::kMaxWorkItems);
  if (smt::saturating_product(each, most_items) > INT64_MAX) return std::nullopt;
  ticket.total = terms_.mul(items, terms_.constant(64, static_cast<uint64_t>(each)));
  const bool is_negated = ticket.rises != (access.instruction->as<ir::AtomicOp>() == ir::AtomicOp::Add);
  ticket.amount =
      is_negated ? terms_.sub(terms_.constant(terms_.width(access.stored), 0), access.stored) : access.stored;
  return ticket;
}

bool Tickets::resets_come_first(const Ticket& ticket, const summary::Event& event) const {
  const auto outermost = [&](summary::LoopId loop) { return subject_.summary.loops_around(loop).front(); };
  return std::all_of(ticket.resets.begin(), ticket.resets.end(), [&](const Access* reset) {
    const bool share_loop =
        reset->loop != ir::kNone && event.loop != ir::kNone && outermost(reset->loop) == outermost(event.loop);
    return reset->position < event.position && !share_loop;
  });
}

void bound_tickets(summary::SummarisedLaunch& subject) {
  smt::Terms& terms = subject.launch->context.terms;
  const Tickets tickets(subject);
  for (const Tickets::Ticket& ticket : tickets.tickets_) {
    const Access& access = *ticket.access;
    if (access.reset_to == Term::None) continue;
    const Term moved =
        ticket.rises ? terms.sub(access.loaded, access.reset_to) : terms.sub(access.reset_to, access.loaded);
    const Term is_bounded =
        terms.ule(terms.resize(moved, 64), terms.sub(ticket.total, terms.resize(ticket.amount, 64)));
    subject.summary.facts.push_back({is_bounded, access.loaded, access.guard, access.loop, access.position});
  }
}

bool Tickets::keep_apart(const summary::Event& a, const summary::Event& b, Pair& pair, Intervals& intervals,
                         std::vector<Term>& conjuncts) const {
  if (tickets_.empty()) return false;
  const std::vector<Term> parts = terms_.subterms(conjuncts);
  const auto is_mentioned = [&](Term term) { return std::binary_search(parts.begin(), parts.end(), term); };
  const summary::Guards& guards = subject_.summary.guards;
  const size_t before = conjuncts.size();
  for (const Ticket& first : tickets_) {
    const Access& x = *first.access;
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
  return conjuncts.size() > before;
}

}  // namespace clverify::checker::prover
