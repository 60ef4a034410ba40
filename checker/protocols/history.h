// What a work-item has surely done by some moment, and the questions that the protocol rules ask about it.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "checker/prover/tickets.h"

namespace clverify::checker::protocols {

using summary::Access;
using summary::Event;

// What a hand-over must cover to order two accesses.
struct Need {
  summary::Region region = summary::kGlobalMemory;
  ir::Scope scope = ir::Scope::Device;
  bool is_volatile = false;  // both accesses are
};

// The stretch of one work-item's run that stands for an access. That is the access itself, or else the leader of its
// group (local id 0) from the barrier before the access to the barrier after it.
struct Span {
  const Event* first = nullptr;
  const Event* last = nullptr;
  bool is_leaders = false;
};

class History {
 public:
  History(smt::Solver& solver, const summary::SummarisedLaunch& subject)
      : solver(solver),
        subject(subject),
        launch(*subject.launch),
        summary(subject.summary),
        terms(launch.context.terms),
        tickets(solver, subject),
        intervals(launch, summary) {}

  smt::Solver& solver;
  const summary::SummarisedLaunch& subject;
  const summary::SymbolicLaunch& launch;
  const summary::Summary& summary;
  smt::Terms& terms;
  const prover::Tickets tickets;
  mutable prover::Intervals intervals;

  // A term of `event` as it is seen at `now`: in the same iteration of the loops that they share, and in the last of
  // any other.
  smt::Term seen(smt::Term term, const Event& event, const Event& now) const;
  smt::Term happened(const Event& event, const Event& now) const;
  bool is_inside(const Event& event, summary::LoopId loop) const;

  smt::Term of(const Span& span, smt::Term term) const { return span.is_leaders ? launch.of_leader(term) : term; }

  std::optional<Span> leaders_span(const Access& access, bool needs_first, bool needs_last) const;

  // A moment after all else in one iteration of a loop that goes on, or with kNone, in the kernel.
  Event end_of(summary::LoopId loop) const;

  // Whether what `read` saw is acquired by `now`, by its own order or by a fence in between.
  smt::Term acquired(const Access& read, const Event& now, const Need& need) const;
  // Whether `write` surely releases all that its work-item had done by `since`.
  bool releases(const Event& since, const Access& write, const Need& need) const;
  // Whether `write` surely releases all that its work-item learnt from `read`, if that `succeeds`.
  bool passes_on(const Access& read, smt::Term succeeds, const Access& write, const Need& need) const;

  std::vector<smt::Term> known_at(const Event& event, std::span<const smt::Term> subjects) const;
  void add_known(const Span& span, const Event& event, smt::Term subject, prover::Pair* as_second,
                 std::vector<smt::Term>& to) const;
  bool refutes(std::span<const smt::Term> conjuncts) const;
  bool holds_at(const Event& event, smt::Term claim) const;

  bool may_overlap(const Access& a, const Access& b) const;  // in any work-items and iterations

  // Whether two different work-items, so related, can make these events, with the two terms equal if they are given.
  bool may_meet(const Event& a, const Event& b, prover::Relation relation, smt::Term of_a = smt::Term::None,
                smt::Term of_b = smt::Term::None) const;

 private:
  std::vector<const summary::Action*> fences_between(uint32_t after, uint32_t before, const Need& need,
                                                     bool to_acquire) const;
};

}  // namespace clverify::checker::protocols
