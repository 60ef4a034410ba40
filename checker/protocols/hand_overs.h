// Proves that two conflicting accesses are ordered by a lock, a flag or a counter, at any launch size.
#pragma once

#include "checker/protocols/first_values.h"

namespace clverify::checker::protocols {

class HandOvers {
 public:
  HandOvers(smt::Solver& solver, const summary::SummarisedLaunch& subject, bool infers)
      : history_(solver, subject), words_(find_words(history_)), first_values_(history_, words_, infers) {}

  // `conflict` holds whenever `a` by `self` and `b` by the pair's second work-item touch one byte.
  bool order(const Access& a, const Access& b, prover::Pair& pair, std::span<const smt::Term> conflict);

  const FirstValues& first_values() const { return first_values_; }

 private:
  // One of the two accesses, and the work-item that stands for it.
  struct Side {
    const Access& access;
    Span span;
    prover::Pair* as_second = nullptr;
  };

  // The claim that the accesses are ordered, and what else is known.
  struct Argument {
    Need need;
    prover::Pair& pair;
    std::vector<smt::Term> known;
    smt::Term claim = smt::Term::None;
  };

  std::vector<Side> sides_for(const Access& access, prover::Pair* as_second, bool needs_first, bool needs_last) const;
  smt::Term said_of(const Side& side, smt::Term term) const;
  smt::Term learnt_of(const Side& side, smt::Term term, Argument& argument) const;
  bool convinces(const Argument& argument) const;

  smt::Term are_rivals(const Access& atomic, const Side& a, const Side& b, prover::Pair& pair) const;
  void by_claim(const Word& word, const Side& a, const Side& b, Argument& argument) const;
  void by_lock(const Word& lock, const Side& a, const Side& b, Argument& argument) const;
  Need need_for(const Word& lock, Need need) const;
  bool lock_covers(const Word& lock, const Side& side, const Need& need) const;
  bool starts_unsignalled(const Word& word, const Access& read);
  void by_signal(const Word& word, const Side& earlier, const Side& later, Argument& argument);
  bool by_barrier(const Word& barrier, const Access& a, const Access& b, Argument argument);
  bool is_sole_setter(const Word& flag, const Side& setter) const;

  History history_;
  std::vector<Word> words_;
  FirstValues first_values_;
};

}  // namespace clverify::checker::protocols
