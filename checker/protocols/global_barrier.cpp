// In its nth passage, between two barriers of its group, a leader adds 1 and waits for a count of n * groups.
//
// Whoever sees that count knows that every leader has added n times. For if nobody has added more often, the count
// allows nothing else; and the first to add more often saw that count while nobody had. A count that has wrapped only
// looks smaller.
#include "checker/protocols/global_barrier.h"

#include <algorithm>

namespace clverify::checker::protocols {
namespace {

using smt::Term;
using Passage = Word::Passage;

// A loop may have it only once in each iteration that goes on, so that the counter counts passages.
std::optional<Passage> passage_around(const History& history, const Access& addition) {
  const summary::Summary& summary = history.summary;
  Passage passage{nullptr, &addition, nullptr};
  for (const summary::Action& action : summary.actions) {
    const bool is_sure = action.instruction->op == ir::Op::Barrier &&
                         action.instruction->sync.participants == ir::Scope::WorkGroup &&
                         action.loop == addition.loop && summary.guards.implies(addition.guard, action.guard);
    if (is_sure && action.position < addition.position) passage.start = &action;
    if (is_sure && action.position > addition.position && passage.end == nullptr) passage.end = &action;
  }
  if (passage.start == nullptr || passage.end == nullptr || passage.start->guard != passage.end->guard)
    return std::nullopt;
  if (addition.loop != ir::kNone) {
    const summary::Loop& loop = summary.loops[addition.loop];
    if (loop.parent != ir::kNone || !summary.guards.implies(loop.latch, passage.start->guard) ||
        history.terms.range(loop.counter).high > UINT32_MAX)
      return std::nullopt;
  }
  // Nothing that is known only after the wait may be used to show that the leader adds.
  const Event added{addition.instruction, passage.start->guard, addition.loop, addition.position + 1};
  const Term leader_adds = history.terms.eq(history.launch.is_leader(), history.happened(addition, added));
  return history.holds_at(added, leader_adds) ? std::optional(passage) : std::nullopt;
}

// How often the work-item has been at that barrier of any passage, by `now`.
Term count_of(const History& history, const Word& barrier, const Event* Passage::*which, const Event& now) {
  smt::Terms& terms = history.terms;
  const Term zero = terms.constant(64, 0);
  Term count = zero;
  for (const Passage& passage : barrier.passages) {
    const Event& event = *(passage.*which);
    count = terms.add(count, terms.resize(history.happened(event, now), 64));
    if (event.loop == ir::kNone || (now.position < event.position && !history.is_inside(now, event.loop))) continue;
    const summary::Loop& loop = history.summary.loops[event.loop];
    const Term is_entered = history.summary.guards.condition(loop.entry, now.guard);
    count = terms.add(count, terms.select(is_entered, history.seen(loop.counter, event, now), zero));
  }
  return count;
}

Term number_of(const History& history, const Word& barrier, const Passage& passage) {
  return history.terms.add(count_of(history, barrier, &Passage::start, *passage.start), history.terms.constant(64, 1));
}

bool is_within(const Passage& passage, const Event& event) {
  return passage.addition->position < event.position && event.position < passage.end->position;
}

// That the work-item has seen the passage's full count by `now`, and has acquired it if there is a need.
Term has_waited(const History& history, const Word& barrier, const Passage& passage, const Event& now,
                const Need* need) {
  smt::Terms& terms = history.terms;
  const Term number = number_of(history, barrier, passage);
  Term has_seen = terms.truth(false);
  for (const Access* read : barrier.reads) {
    if (!is_within(passage, *read) || read->address.offset != passage.addition->address.offset) continue;
    const Term value = terms.resize(history.seen(read->loaded, *read, now), 64);
    const Term has_read = need != nullptr ? history.acquired(*read, now, *need) : history.happened(*read, now);
    has_seen = terms.either(has_seen, terms.both(has_read, terms.ule(terms.mul(number, barrier.takers), value)));
  }
  return terms.both(terms.does_not_wrap(ir::Op::Mul, number, barrier.takers, false), has_seen);
}

bool leader_waits(const History& history, const Word& barrier, const Passage& passage, const Need* need) {
  const Term waits = has_waited(history, barrier, passage, *passage.end, need);
  return history.holds_at(*passage.end, history.terms.implies(history.launch.is_leader(), waits));
}

}  // namespace

std::optional<Word> as_global_barrier(const History& history, Word word) {
  smt::Terms& terms = history.terms;
  const Access& first = *word.writes.front();
  if (!word.initialisers.empty() || first.region != summary::kGlobalMemory ||
      !terms.constant_value(first.address.offset))
    return std::nullopt;
  for (const Access* write : word.writes) {
    const bool adds_one = write->instruction->as<ir::AtomicOp>() == ir::AtomicOp::Add &&
                          terms.constant_value(write->stored) == 1U && write->address.offset == first.address.offset;
    const std::optional<Passage> passage = adds_one ? passage_around(history, *write) : std::nullopt;
    if (!passage || (!word.passages.empty() && passage->start->position < word.passages.back().end->position))
      return std::nullopt;
    word.passages.push_back(*passage);
  }
  word.protocol = Word::Protocol::Barrier;
  word.takers = history.launch.total(ir::WorkItemQuery::NumGroups);
  const auto is_kept = [&](const Passage& passage) { return leader_waits(history, word, passage, nullptr); };
  return std::all_of(word.passages.begin(), word.passages.end(), is_kept) ? std::optional(word) : std::nullopt;
}

bool passages_cover(const History& history, const Word& barrier, const Need& need) {
  return std::all_of(barrier.passages.begin(), barrier.passages.end(), [&](const Passage& passage) {
    return summary::fences(passage.start->instruction->sync, need.region) &&
           summary::fences(passage.end->instruction->sync, need.region) &&
           history.releases(*passage.start, *passage.addition, need) && leader_waits(history, barrier, passage, &need);
  });
}

// For the leader itself, a passage begins only with its release.
Term passages_begun(const History& history, const Word& barrier, const Access& access, const Need& need) {
  smt::Terms& terms = history.terms;
  const Term count = count_of(history, barrier, &Passage::start, access);
  for (const Passage& passage : barrier.passages) {
    if (access.position < passage.start->position || access.position > passage.addition->position ||
        !history.releases(access, *passage.addition, need))
      continue;
    const Term is_in_time = terms.both(history.launch.is_leader(), history.happened(*passage.start, access));
    return terms.sub(count, terms.resize(is_in_time, 64));
  }
  return count;
}

// For the leader itself, it ends with its acquire.
Term passages_ended(const History& history, const Word& barrier, const Access& access, const Need& need) {
  smt::Terms& terms = history.terms;
  const Term count = count_of(history, barrier, &Passage::end, access);
  for (const Passage& passage : barrier.passages) {
    if (!is_within(passage, access)) continue;
    const Term is_through =
        terms.both(history.happened(*passage.start, access), has_waited(history, barrier, passage, access, &need));
    return terms.add(count, terms.resize(is_through, 64));
  }
  return count;
}

bool is_passed_alike(const History& history, const Word& barrier) {
  prover::Pair pair(history.launch, history.summary, prover::Relation::OtherGroup, true);
  const auto is_alike = [&](Term condition) { return pair.second(condition) == condition; };
  return std::all_of(barrier.passages.begin(), barrier.passages.end(), [&](const Passage& passage) {
    const summary::LoopId loop = passage.start->loop;
    return is_alike(history.summary.guards.condition(passage.start->guard)) &&
           (loop == ir::kNone || is_alike(history.summary.loops[loop].continues));
  });
}

// While one leader waits, each of the others can add once more at most.
std::optional<Term> finds_all_arrived(const History& history, const Word& barrier, const Access& poll) {
  smt::Terms& terms = history.terms;
  for (const Passage& passage : barrier.passages) {
    if (!is_within(passage, poll) || poll.address.offset != passage.addition->address.offset) continue;
    const Term number = number_of(history, barrier, passage);
    const Term following = terms.add(number, terms.constant(64, 1));
    const Term beyond = terms.mul(following, barrier.takers);
    const Term fits = terms.both(terms.does_not_wrap(ir::Op::Mul, following, barrier.takers, false),
                                 terms.ule(beyond, terms.constant(64, ir::mask_of(ir::width_of(poll.type)))));
    if (!history.holds_at(poll, terms.both(history.happened(*passage.addition, poll), fits))) break;
    const Term value = terms.resize(poll.loaded, 64);
    return terms.both(terms.ule(terms.mul(number, barrier.takers), value), terms.ult(value, beyond));
  }
  return std::nullopt;
}

}  // namespace clverify::checker::protocols
