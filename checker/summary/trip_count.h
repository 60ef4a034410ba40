// How often a loop may run, and which of its tests move one way only.
#pragma once

#include <functional>

#include "checker/summary/recurrences.h"

namespace clverify::checker::summary {

// Whether the last term follows from the others and from all that is known before the loop.
using Entails = std::function<bool(std::vector<smt::Term> premises, smt::Term goal)>;

class TripCount {
 public:
  TripCount(const Recurrences& loop, const Entails& entails);

  uint64_t bound = UINT64_MAX;       // of the counter, at the header
  smt::Term last = smt::Term::None;  // the counter at the exit, if it has a closed form
  bool is_exact = true;              // once a test fails, it would fail in every later iteration too
  bool was_simulated = false;

  smt::Term known_of(smt::Term counter) const;  // at the header: no test has wrapped

 private:
  struct Monotone {
    smt::Term first = smt::Term::None;
    smt::Term step = smt::Term::None;
    bool is_signed = false;
    bool rises = true;
  };

  struct Test;

  std::optional<Test> ordering_test(smt::Term condition) const;
  bool follow(const Test& test, const Entails& entails, smt::Term& trips);
  bool follow_inequality(smt::Term condition, smt::Term& trips);
  void simulate();
  void search();

  const Recurrences& loop_;
  smt::Terms& terms_;
  std::vector<Monotone> monotones_;
  std::vector<smt::Term> limits_;  // that the counter does not exceed
};

}  // namespace clverify::checker::summary
