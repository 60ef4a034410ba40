// What atomic additions return, on a counter that moves one way and cannot go all the way round.
#pragma once

#include "checker/prover/intervals.h"
#include "checker/summary/summarise.h"
#include "smt/bounds.h"

namespace clverify::checker::prover {

// Adds the facts that bound each ticket by the value that its counter started from.
void bound_tickets(smt::Solver& solver, summary::SummarisedLaunch& subject);

class Tickets {
 public:
  Tickets(smt::Solver& solver, const summary::SummarisedLaunch& subject);

  // Whether this addition never returns one value twice in a launch.
  bool never_repeats(const summary::Access& access) const;

  // Appends, for the tickets that a question about `a` and `b` mentions, that those of the two work-items differ.
  void keep_apart(const summary::Event& a, const summary::Event& b, Pair& pair, Intervals& intervals,
                  std::vector<smt::Term>& conjuncts) const;

 private:
  friend void bound_tickets(smt::Solver& solver, summary::SummarisedLaunch& subject);

  struct Ticket {
    const summary::Access* access = nullptr;
    bool rises = true;
    smt::Term amount = smt::Term::None;  // its magnitude
    smt::Term total = smt::Term::None;   // an I64: at most this is added to the counter in the whole launch
    std::vector<const summary::Access*> resets;
    bool is_leaders = false;  // only leaders add to the counter, and may tell their groups what they got
  };

  // At most this much is added at one place in the kernel: so much by each work-item, and so much more by all together.
  struct Additions {
    smt::Integer by_each = 0;
    smt::Integer by_all = 0;
  };

  Additions additions_of(const summary::Access& access, smt::Integer gain, bool rises) const;
  std::optional<Ticket> ticket_for(const summary::Access& access) const;
  smt::Integer window_of_queue(const summary::Access& access) const;
  bool is_by_leaders(const summary::Access& access) const;
  void keep_leaders_apart(const Ticket& ticket, Pair& pair, std::vector<smt::Term>& conjuncts) const;
  bool resets_come_first(const Ticket& ticket, const summary::Event& event) const;

  smt::Solver& solver_;
  const summary::SummarisedLaunch& subject_;
  smt::Terms& terms_;
  std::vector<Ticket> tickets_;
};

}  // namespace clverify::checker::prover
