#include "checker/protocols/prove_progress.h"

#include <algorithm>

#include "checker/explorer/progress.h"
#include "checker/preconditions/proposals.h"
#include "checker/protocols/termination.h"

namespace clverify::checker::protocols {
namespace {

// A race on other data only makes the values read arbitrary, which the summary allows for.
bool spoils_the_rules(const prover::Doubt& doubt) {
  const std::vector<summary::Access>& accesses = doubt.subject->summary.accesses;
  return doubt.kind == Kind::BarrierDivergence ||
         std::any_of(accesses.begin(), accesses.end(),
                     [&](const summary::Access& access) { return access.is_atomic() && access.root == doubt.object; });
}

// The proof is one of races and divergence, at least.
std::optional<Termination> terminates_by(const prover::Proof& proof, smt::Solver& solver, const Settings& settings) {
  if (!proof.obstacles.empty() || proof.contradiction || proof.subjects.empty() ||
      std::any_of(proof.doubts.begin(), proof.doubts.end(), spoils_the_rules))
    return std::nullopt;
  Termination all{proof.preconditions};
  for (const auto& subject : proof.subjects) {
    const std::optional<Termination> termination = prove_termination(solver, *subject, settings);
    if (!termination) return std::nullopt;
    all.preconditions.insert(all.preconditions.end(), termination->preconditions.begin(),
                             termination->preconditions.end());
    all.needs_other_groups |= termination->needs_other_groups;
  }
  return all;
}

// By a proof of its own, in all detail.
std::optional<Termination> terminates(semantics::Context& context, smt::Solver& solver, const semantics::Launch& launch,
                                      const semantics::Grid& sizes, std::vector<smt::Term> facts,
                                      const Settings& settings) {
  Settings safety = settings;
  safety.kinds = {};
  for (const Kind kind : {Kind::DataRace, Kind::BarrierDivergence}) safety.kinds.insert(kind);
  const prover::Request request{
      .facts = std::move(facts), .first_detail = summary::Detail::Thorough, .effort = smt::Effort::Brief};
  return terminates_by(prover::prove(context, solver, launch, sizes, safety, request), solver, settings);
}

// Safety may hold in any shape of launch, while a wait ends only if `get_local_id(0) == 0` means one work-item.
std::optional<Termination> terminates_in_natural_shape(semantics::Context& context, smt::Solver& solver,
                                                       const semantics::Launch& launch, const semantics::Grid& sizes,
                                                       std::vector<smt::Term> facts, const Settings& settings) {
  std::vector<Precondition> assumed;
  for (const preconditions::Proposal& proposal : preconditions::propose_shape(context.terms, sizes, *launch.kernel)) {
    const preconditions::Expression& shape = proposal.strongest();
    if (proposal.topic == preconditions::Topic::OneGroup || std::count(facts.begin(), facts.end(), shape.term) != 0)
      continue;
    facts.push_back(shape.term);
    assumed.push_back({shape.text, std::string(preconditions::reason_for(proposal.topic))});
  }
  if (assumed.empty()) return std::nullopt;
  std::optional<Termination> termination = terminates(context, solver, launch, sizes, std::move(facts), settings);
  if (termination)
    termination->preconditions.insert(termination->preconditions.begin(), assumed.begin(), assumed.end());
  return termination;
}

}  // namespace

std::optional<Outcome> prove_progress(semantics::Context& context, smt::Solver& solver, const semantics::Launch& launch,
                                      const semantics::Grid& sizes, const std::vector<smt::Term>& facts,
                                      const prover::Proof& safety, const Settings& settings) {
  if (settings.engine == Engine::Explorer || !settings.kinds.contains(Kind::Deadlock)) return std::nullopt;
  std::optional<Termination> termination;
  if (settings.kinds.contains(Kind::DataRace) && settings.kinds.contains(Kind::BarrierDivergence))
    termination = terminates_by(safety, solver, settings);
  if (!termination) termination = terminates(context, solver, launch, sizes, facts, settings);
  if (!termination && settings.infers)
    termination = terminates_in_natural_shape(context, solver, launch, sizes, facts, settings);
  if (!termination) return std::nullopt;
  Outcome outcome{.checks = {{Kind::Deadlock, Status::Proved}}, .assumptions = {describe_progress(settings)}};
  outcome.merge({.preconditions = std::move(termination->preconditions)});
  if (!settings.kinds.contains(Kind::ProgressAssumption)) return outcome;
  outcome.checks[Kind::ProgressAssumption] = termination->needs_other_groups ? Status::Searched : Status::Proved;
  if (termination->needs_other_groups) {
    if (std::optional<Finding> warning = find_progress_assumption(context, launch, settings))
      outcome.add(std::move(*warning));
  }
  return outcome;
}

}  // namespace clverify::checker::protocols
