// What atomic additions return, on a counter that moves one way and cannot go all the way round.
#pragma once

#include "checker/prover/intervals.h"
#include "checker/summary/summarise.h"

namespace clverify::checker::prover {

// Adds the facts that bound each ticket by the value that its counter started from.
void bound_tickets(summary::SummarisedLaunch& subject);

class Tickets {
 public:
  explicit Tickets(const summary::SummarisedLaunch& subject);

  // Appends, for the tickets that a question about `a` and `b` mentions, that those of the two work-items differ.
  // Returns whether there were any.
  bool keep_apart(const summary::Event& a, const summary::Event& b, Pair& pair, Intervals& intervals,
                  std::vector<smt::Term>& conjuncts) const;

 private:
  friend void bound_tickets(summary::SummarisedLaunch& subject);

  struct Ticket {
    const summary::Access* access = nullptr;
    bool rises = true;
    smt::Term amount = smt::Term::None;  // its magnitude
    smt::Term total = smt::Term::None;   // an I64: at most this is added to the counter in the whole launch
    std::vector<const summary::Access*> resets;
  };

  std::optional<Ticket> ticket_for(const summary::Access& access) const;
  bool resets_come_first(const Ticket& ticket, const summary::Event& event) const;

  const summary::SummarisedLaunch& subject_;
  smt::Terms& terms_;
  std::vector<Ticket> tickets_;
};

}  // namespace clverify::checker::prover
