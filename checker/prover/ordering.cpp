// Two accesses do not race if both are atomic in a scope that has both work-items, or if a barrier that both attend
// lies between them. An async copy belongs to no one work-item: it may start as soon as the first one asks for it, and
// it is over for those that have waited for its event.
#include "checker/prover/ordering.h"

#include <algorithm>

#include "checker/summary/sum.h"

namespace clverify::checker::prover {

using smt::Term;
using summary::Access;

Term Ordering::may_race(const Access& a, const Access& b, Pair& pair) {
  if (a.is_async() || b.is_async()) return meets_copy(a, b, pair);
  Term unordered = are_not_both_atomic(a, b, pair);
  if (pair.relation == Relation::SameGroup && !terms_.is_false(unordered)) {
    unordered = terms_.both(unordered, intervals.may_coincide(a.epochs[a.region], b.epochs[b.region], pair));
    if (!terms_.is_false(unordered))
      unordered = terms_.both(unordered, terms_.negate(sub_group_barrier_between(a, b, pair)));
  }
  return terms_.is_false(unordered) ? unordered : terms_.both(pair.are_distinct(), unordered);
}

Term Ordering::are_not_both_atomic(const Access& a, const Access& b, Pair& pair) {
  Term races = terms_.truth(false);
  for (const Access* access : {&a, &b}) {
    const ir::Instruction& instruction = *access->instruction;
    if (!access->is_atomic()) {
      const bool is_volatile_load = instruction.op == ir::Op::Load && instruction.flags.is_volatile &&
                                    summary::is_aligned(access->address, ir::size_of(access->type));
      if (!is_volatile_load || (!a.is_atomic() && !b.is_atomic())) return terms_.truth(true);
      inquiry_.assumptions.insert(
          "an aligned `volatile` load that conflicts only with atomics is a relaxed atomic load");
    } else if (instruction.sync.scope == ir::Scope::WorkItem) {
      return terms_.truth(true);
    } else if (instruction.sync.scope != ir::Scope::Device) {
      const bool is_narrow = instruction.sync.scope == ir::Scope::SubGroup;
      races = terms_.either(races, terms_.negate(is_narrow ? pair.share_sub_group() : pair.share_group()));
    } else if (instruction.sync.is_legacy && access->region == summary::kGlobalMemory) {
      inquiry_.assumptions.insert("OpenCL 1.x atomics are atomic across the whole device");
    }
  }
  return races;
}

// In program order. Counters of loops that hold only one of the two say nothing.
Term Ordering::precedes(Moment a, Moment b, Pair& pair, bool in_one_iteration) {
  const summary::Summary& summary = inquiry_.summary;
  const std::vector<summary::LoopId> around_a = summary.loops_around(a.event.loop);
  const std::vector<summary::LoopId> around_b = summary.loops_around(b.event.loop);
  Term earlier = terms_.truth(a.event.position < b.event.position);
  for (size_t i = std::min(around_a.size(), around_b.size()); i-- > 0;) {
    const summary::Loop& loop = summary.loops[around_a[i]];
    if (around_a[i] != around_b[i] || loop.place->op == ir::Op::AsyncCopy) continue;
    const Term of_a = a.is_second ? pair.second(loop.counter) : loop.counter;
    const Term of_b = b.is_second ? pair.second(loop.counter) : loop.counter;
    earlier = terms_.both(terms_.eq(of_a, of_b), earlier);
    if (!in_one_iteration) earlier = terms_.either(terms_.ult(of_a, of_b), earlier);
  }
  return earlier;
}

Term Ordering::is_during_copy(Moment moment, Moment copy, Pair& pair) {
  const summary::Summary& summary = inquiry_.summary;
  const summary::Action* start = nullptr;
  for (const summary::Action& action : summary.actions) {
    if (action.position == copy.event.position) start = &action;
    const bool waits =
        start != nullptr && action.instruction->op == ir::Op::WaitEvent && action.operands[0].bits == start->result;
    if (waits && action.loop == start->loop && summary.guards.implies(start->guard, action.guard)) {
      return moment.event.position < action.position ? precedes(copy, moment, pair, true) : terms_.truth(false);
    }
  }
  return precedes(copy, moment, pair);
}

Term Ordering::meets_copy(const Access& a, const Access& b, Pair& pair) {
  if (pair.relation == Relation::OtherGroup) return pair.are_distinct();
  const Moment first{a, false};
  const Moment second{b, true};
  if (a.is_async() && b.is_async()) {
    const Term overlaps_itself = terms_.truth(a.position == b.position && &a != &b);
    return terms_.either(overlaps_itself,
                         terms_.either(is_during_copy(first, second, pair), is_during_copy(second, first, pair)));
  }
  const Moment copy = a.is_async() ? first : second;
  const Moment plain = a.is_async() ? second : first;
  const Term is_unfenced = intervals.may_coincide(a.epochs[a.region], b.epochs[b.region], pair);
  return terms_.either(is_during_copy(plain, copy, pair), terms_.both(precedes(plain, copy, pair), is_unfenced));
}

// A work-item that makes an access and then comes to a sub-group barrier is ordered before what the others of its
// sub-group do after that barrier.
Term Ordering::sub_group_barrier_between(const Access& a, const Access& b, Pair& pair) {
  const summary::Summary& summary = inquiry_.summary;
  Term between = terms_.truth(false);
  for (const summary::Action& barrier : summary.actions) {
    const ir::Sync& sync = barrier.instruction->sync;
    if (barrier.instruction->op != ir::Op::Barrier || sync.participants != ir::Scope::SubGroup) continue;
    if (!summary::fences(sync, a.region) || sync.scope == ir::Scope::WorkItem) continue;
    for (const bool is_second : {false, true}) {
      const Access& attendee = is_second ? b : a;
      const std::vector<summary::LoopId> around = summary.loops_around(attendee.loop);
      if (barrier.loop != ir::kNone && std::count(around.begin(), around.end(), barrier.loop) == 0) continue;
      const Term attends = summary.guards.condition(barrier.guard, attendee.guard);
      const Moment meeting{barrier, is_second};
      const Term separates =
          terms_.either(terms_.both(precedes({a, false}, meeting, pair), precedes(meeting, {b, true}, pair)),
                        terms_.both(precedes({b, true}, meeting, pair), precedes(meeting, {a, false}, pair)));
      between = terms_.either(between, terms_.both(is_second ? pair.second(attends) : attends, separates));
    }
  }
  if (terms_.is_false(between)) return between;
  inquiry_.disturbed.insert(a.root);
  return terms_.both(pair.share_sub_group(), between);
}

}  // namespace clverify::checker::prover
