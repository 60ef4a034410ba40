// Finds natural preconditions on the sizes and scalar arguments that a launch leaves open.
#pragma once

#include <vector>

#include "checker/preconditions/liveliness.h"
#include "checker/preconditions/proposals.h"

namespace clverify::checker::preconditions {

class Inference {
 public:
  // `confirms` runs a doubt of a kind that is only searched for.
  Inference(semantics::Context& context, smt::Solver& solver, const semantics::Launch& launch,
            const semantics::Grid& sizes, Settings settings, prover::Judge confirms);

  // Whether the launch leaves open a dimension or offset that nearly any kernel needs fixed.
  bool leaves_shape_open() const { return !chosen_.empty(); }

  // Assumes all that is natural and bears on what the prover doubts. Faults that remain happen in natural launches.
  void strengthen();

  // Given a complete proof, keeps only what it needs, in the weakest form that will do. Returns the proof from that.
  prover::Proof weaken(prover::Proof proof);

  bool allows(const Witness& witness) const;  // of a fixed launch: whether its arguments meet what is assumed
  std::vector<smt::Term> facts() const { return facts_of(chosen_); }
  std::vector<Precondition> preconditions() const;

 private:
  using Proposals = std::vector<Proposal>;

  static std::vector<smt::Term> facts_of(const Proposals& proposals);
  prover::Proof attempt(const Proposals& proposals, prover::Trial trial);
  Evidence evidence_from(const prover::Proof& proof) const;
  bool adopt(Proposals proposals, const Evidence& evidence);
  void fix_local_sizes(prover::Proof& proof);
  bool adopt_a_tie(prover::Proof& proof);
  smt::Satisfiability ask_again(const prover::Doubt& doubt, const Proposal& proposal);
  bool try_instead(Proposals weaker);
  void drop_and_lower();
  void drop_some(std::span<const std::string> texts);

  semantics::Context& context_;
  smt::Solver& solver_;
  const semantics::Launch& launch_;
  const semantics::Grid& sizes_;
  Settings settings_;
  prover::Judge confirms_;
  Liveliness liveliness_;
  Proposals chosen_;  // each at its strongest level
  summary::Detail detail_ = summary::Detail::Addresses;
  prover::Proof proof_;    // from `chosen_`, while weakening
  size_t questions_ = 0;   // asked while weakening
  size_t term_limit_ = 0;  // weakening stops when the table of terms has grown to this
};

}  // namespace clverify::checker::preconditions
