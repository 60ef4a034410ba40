// What keeps a precondition from explaining a fault away: the offending code must still run, and run in earnest.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "checker/prover/prove.h"

namespace clverify::checker::preconditions {

class Liveliness {
 public:
  explicit Liveliness(smt::Solver& solver, smt::Terms& terms) : solver_(solver), terms_(terms) {}

  void watch(const prover::Doubt& doubt);

  // Whether adding `proposed` to `accepted` leaves each watched event as able as before to happen at all, in the second
  // iteration of each of its loops, in a later group, and in a group of several work-items.
  bool survives(std::span<const smt::Term> accepted, std::span<const smt::Term> proposed);

 private:
  struct Watched {
    std::shared_ptr<const summary::SummarisedLaunch> subject;
    const summary::Event* event;
    std::vector<smt::Term> happens;
    std::vector<smt::Term> signs_of_life;
  };

  bool can_hold(const Watched& watched, std::span<const smt::Term> facts, std::span<const smt::Term> signs);

  smt::Solver& solver_;
  smt::Terms& terms_;
  std::vector<Watched> watched_;
};

}  // namespace clverify::checker::preconditions
