#include "checker/protocols/history.h"

#include <algorithm>

#include "checker/checks/happens_before.h"
#include "checker/summary/sum.h"

namespace clverify::checker::protocols {
namespace {

using smt::Term;

bool has_order(ir::Order order, bool to_acquire) { return to_acquire ? acquires(order) : checker::releases(order); }

// An atomic orders its own address space, and both if it is sequentially consistent.
bool orders_by_itself(const Access& access, const Need& need, bool to_acquire) {
  const ir::Sync& sync = access.instruction->sync;
  const bool covers = access.region == need.region ||
                      (sync.order == ir::Order::SequentiallyConsistent && need.region != summary::kImageMemory);
  return access.is_atomic() && has_order(sync.order, to_acquire) && covers && sync.scope >= need.scope;
}

bool reaches(const Access& access, const Need& need) {
  return !access.is_atomic() || access.instruction->sync.scope >= need.scope;
}

}  // namespace

bool History::is_inside(const Event& event, summary::LoopId loop) const {
  const std::vector<summary::LoopId> around = summary.loops_around(event.loop);
  return loop == ir::kNone || std::count(around.begin(), around.end(), loop) != 0;
}

Term History::seen(Term term, const Event& event, const Event& now) const {
  for (summary::LoopId id = event.loop; !is_inside(now, id); id = summary.loops[id].parent) {
    smt::Substitution at_exit{{summary.loops[id].counter, summary.loops[id].last}};
    term = terms.substitute(term, at_exit);
  }
  return term;
}

Term History::happened(const Event& event, const Event& now) const {
  if (event.position >= now.position) return terms.truth(false);
  return seen(summary.guards.condition(event.guard), event, now);
}

std::optional<Span> History::leaders_span(const Access& access, bool needs_first, bool needs_last) const {
  Span span{nullptr, nullptr, true};
  for (const summary::Action& barrier : summary.actions) {
    const ir::Sync& sync = barrier.instruction->sync;
    const bool is_sure = barrier.instruction->op == ir::Op::Barrier && sync.participants == ir::Scope::WorkGroup &&
                         summary::fences(sync, access.region) && is_inside(access, barrier.loop) &&
                         summary.guards.implies(access.guard, barrier.guard);
    if (is_sure && barrier.position < access.position) span.first = &barrier;
    if (is_sure && barrier.position > access.position && span.last == nullptr) span.last = &barrier;
  }
  if ((needs_first && span.first == nullptr) || (needs_last && span.last == nullptr)) return std::nullopt;
  return span;
}

Event History::end_of(summary::LoopId loop) const {
  if (loop == ir::kNone) return {nullptr, summary::kAlways, loop, UINT32_MAX};
  Event end{summary.loops[loop].place, summary.loops[loop].latch, loop, 0};
  for (const Access& access : summary.accesses) {
    if (is_inside(access, loop)) end.position = std::max(end.position, access.position + 1);
  }
  for (const summary::Fact& fact : summary.facts) {
    if (fact.loop == loop) end.position = std::max(end.position, fact.position);
  }
  return end;
}

// `mem_fence` reaches other groups for volatile accesses only.
std::vector<const summary::Action*> History::fences_between(uint32_t after, uint32_t before, const Need& need,
                                                            bool to_acquire) const {
  std::vector<const summary::Action*> found;
  for (const summary::Action& fence : summary.actions) {
    const ir::Sync& sync = fence.instruction->sync;
    if (fence.instruction->op != ir::Op::Fence || fence.position <= after || fence.position >= before) continue;
    const bool is_wide_enough = sync.scope >= need.scope || (sync.is_legacy && need.is_volatile);
    if (is_wide_enough && summary::fences(sync, need.region) && has_order(sync.order, to_acquire))
      found.push_back(&fence);
  }
  return found;
}

Term History::acquired(const Access& read, const Event& now, const Need& need) const {
  if (!reaches(read, need)) return terms.truth(false);
  Term is_fenced = terms.truth(false);
  if (orders_by_itself(read, need, true)) {
    const bool orders_on_failure = read.expected == Term::None || acquires(read.instruction->sync.failure_order);
    is_fenced = orders_on_failure ? terms.truth(true) : seen(terms.eq(read.loaded, read.expected), read, now);
  }
  for (const summary::Action* fence : fences_between(read.position, now.position, need, true)) {
    is_fenced = terms.either(is_fenced, happened(*fence, now));
  }
  return terms.both(happened(read, now), is_fenced);
}

bool History::releases(const Event& since, const Access& write, const Need& need) const {
  if (!reaches(write, need)) return false;
  if (orders_by_itself(write, need, false)) return true;
  Term is_fenced = terms.truth(false);
  for (const summary::Action* fence : fences_between(since.position, write.position, need, false)) {
    is_fenced = terms.either(is_fenced, happened(*fence, write));
  }
  return holds_at(write, is_fenced);
}

bool History::passes_on(const Access& read, Term succeeds, const Access& write, const Need& need) const {
  if (!reaches(write, need)) return false;
  Term passes = orders_by_itself(write, need, false) ? acquired(read, write, need) : terms.truth(false);
  for (const summary::Action* fence : fences_between(read.position, write.position, need, false)) {
    Event just_after = *fence;
    ++just_after.position;  // one fence may do both
    passes = terms.either(passes,
                          terms.both(happened(*fence, write), seen(acquired(read, just_after, need), *fence, write)));
  }
  return holds_at(write, terms.implies(terms.both(happened(read, write), seen(succeeds, read, write)), passes));
}

std::vector<Term> History::known_at(const Event& event, std::span<const Term> subjects) const {
  std::vector<Term> all(subjects.begin(), subjects.end());
  all.insert(all.end(), launch.self.variables.begin(), launch.self.variables.end());
  return summary.conditions(terms, event, all);
}

void History::add_known(const Span& span, const Event& event, Term subject, prover::Pair* as_second,
                        std::vector<Term>& to) const {
  for (const Term fact : known_at(event, std::array{subject})) {
    to.push_back(as_second != nullptr ? as_second->second(of(span, fact)) : of(span, fact));
  }
}

bool History::refutes(std::span<const Term> conjuncts) const {
  return solver.check(conjuncts, smt::Effort::Brief).result == smt::Satisfiability::Unsatisfiable;
}

bool History::holds_at(const Event& event, Term claim) const {
  if (terms.is_true(claim)) return true;
  std::vector<Term> conjuncts = known_at(event, std::array{claim});
  conjuncts.push_back(terms.negate(claim));
  return refutes(conjuncts);
}

bool History::may_overlap(const Access& a, const Access& b) const {
  if (a.root != b.root) return false;
  prover::Pair pair(launch, summary, prover::Relation::Any);
  const summary::Address second = summary::address_at(terms, pair.second(b.address.offset));
  std::vector<Term> conjuncts = known_at(a, std::array{a.address.offset});
  pair.append_second(known_at(b, std::array{b.address.offset}), conjuncts);
  conjuncts.push_back(summary::overlap(terms, a.address, a.size, second, pair.second(b.size)));
  return !refutes(conjuncts);
}

bool History::may_meet(const Event& a, const Event& b, prover::Relation relation, Term of_a, Term of_b) const {
  prover::Pair pair(launch, summary, relation);
  const bool compares = of_a != Term::None;
  std::vector<Term> conjuncts = known_at(a, std::span(&of_a, compares ? 1 : 0));
  pair.append_second(known_at(b, std::span(&of_b, compares ? 1 : 0)), conjuncts);
  conjuncts.push_back(pair.are_distinct());
  if (compares) conjuncts.push_back(terms.eq(of_a, pair.second(of_b)));
  tickets.keep_apart(a, b, pair, intervals, conjuncts);
  return !refutes(conjuncts);
}

}  // namespace clverify::checker::protocols
