// The prover goes first, and each of its doubts is run at once. What stays in doubt goes to the explorer, if the launch
// is small enough to cover. Deadlock is a matter of its own, and only for kernels that wait.
#include "checker/kernel/check_launch.h"

#include <algorithm>
#include <set>
#include <utility>

#include "checker/explorer/payload.h"
#include "checker/kernel/conclusions.h"
#include "checker/kernel/confirm_doubt.h"
#include "checker/kernel/early_faults.h"
#include "checker/kernel/fixed_ranges.h"
#include "checker/kernel/footprints.h"
#include "checker/preconditions/inference.h"
#include "checker/protocols/prove_progress.h"
#include "ir/weak_exchange.h"

namespace clverify::checker {
namespace {

constexpr int64_t kFuelForFirstRun = 2'000'000;
constexpr int64_t kFuelForSecondRun = 12'000'000;
constexpr int64_t kFuelForLongRun = 150'000'000;

bool has_error(const Outcome& outcome) { return outcome.verdict() == Verdict::Defect; }

bool shows(const Finding& finding, const prover::Doubt& doubt) {
  const std::vector<Label>& labels = finding.diagnostic.labels;
  const auto is_labelled = [&](const summary::Event* event) {
    const uint32_t line = event->instruction->range.place().line;
    return std::any_of(labels.begin(), labels.end(), [&](const Label& label) { return label.place.line == line; });
  };
  return finding.diagnostic.kind == doubt.kind &&
         (doubt.is_speculative || std::all_of(doubt.events.begin(), doubt.events.end(), is_labelled));
}

// If none does, no precondition on the arguments can help.
bool mentions_an_argument(const prover::Doubt& doubt) {
  const summary::SymbolicLaunch& launch = *doubt.subject->launch;
  const std::vector<smt::Term> parts = launch.context.terms.subterms(doubt.conjuncts);
  for (const std::vector<semantics::Value>& lanes : launch.launch.arguments) {
    for (const semantics::Value lane : lanes) {
      if (!lane.is_symbolic) continue;
      const smt::Term argument = launch.bound(lane, launch.context.terms.width(lane.term()));
      if (!launch.context.terms.constant_value(argument) && std::binary_search(parts.begin(), parts.end(), argument))
        return true;
    }
  }
  return false;
}

// Both engines take a weak compare-exchange for a strong one. What they find is real, but a proof needs more.
LaunchResult with_spurious_failures(LaunchResult result, const ir::Function& kernel) {
  Outcome& outcome = result.outcome;
  for (const ir::WeakExchange& exchange : ir::find_weak_exchanges(kernel)) {
    if (exchange.is_retried) {
      outcome.merge({.assumptions = {"a weak compare-exchange that is retried does not fail spuriously for ever"}});
      continue;
    }
    for (auto& check : outcome.checks) {
      if (check.second == Status::Proved) check.second = Status::Undecided;
    }
    outcome.merge({.obstacles = {{exchange.range.place(),
                                  "`atomic_compare_exchange_weak` may fail spuriously, which is modelled only in a "
                                  "loop that just tries again; use `atomic_compare_exchange_strong`"}}});
  }
  return result;
}

class LaunchCheck {
 public:
  LaunchCheck(semantics::Context& context, const semantics::Launch& launch, const Settings& settings,
              bool wants_footprints)
      : context_(context),
        launch_(launch),
        settings_(settings),
        wants_footprints_(wants_footprints),
        solver_(context.terms, context.deadline) {}

  LaunchResult check() {
    try {
      if (settings_.engine == Engine::Explorer) {
        conclude({.obstacles = {{launch_.kernel->range.place(), "the explorer alone needs a fixed launch"}}});
      } else {
        prove_and_infer();
      }
      check_deadlock();
      if (is_undecided() && settings_.engine != Engine::Prover) explore_all();
      if (is_undecided() && may_try_harder_) prove_with_full_effort();
    } catch (const OutOfTime&) {
      if (!has_error(found_) && !has_error(progress_)) throw;
      result_.outcome.merge(
          {.obstacles = {{launch_.kernel->range.place(), "the time limit ran out before every check was done"}}});
      if (result_.outcome.subject.empty()) conclude({.obstacles = result_.outcome.obstacles});
    }
    result_.outcome.merge(std::move(found_));
    result_.outcome.merge(std::move(progress_));
    result_.needs_lazy_contents &= result_.outcome.verdict() == Verdict::Inconclusive || has_lazy_search_;
    return std::move(result_);
  }

  LaunchResult prove_briefly() {
    const prover::Proof proof = prove({.last_detail = summary::Detail::Values, .effort = smt::Effort::Brief});
    for (const prover::Doubt& doubt : proof.doubts) {
      if (!doubt.is_speculative) continue;
      result_.outcome.checks[doubt.kind] = Status::Undecided;
      result_.outcome.obstacles.push_back(
          {doubt.events.front()->instruction->range.place(), "only a run can settle this"});
    }
    if (settings_.kinds.contains(Kind::Deadlock)) {
      result_.outcome.checks[Kind::Deadlock] = may_wait(*launch_.kernel) ? Status::Undecided : Status::Proved;
    }
    return std::move(result_);
  }

 private:
  // Where only arguments are open, the proof usually needs no precondition, so that is tried first.
  void prove_and_infer() {
    const prover::Judge judge_doubt = [this](const prover::Doubt& doubt) { return judge(doubt); };
    const prover::Judge confirms = [this](const prover::Doubt& doubt) {
      const std::vector<Finding> findings = run(doubt).findings;
      return std::any_of(findings.begin(), findings.end(),
                         [&](const Finding& finding) { return shows(finding, doubt); });
    };
    preconditions::Inference inference(context_, solver_, launch_, sizes_, settings_, confirms);
    if (inference.leaves_shape_open() &&
        find_early_fault(context_, solver_, launch_, sizes_, settings_, inference.facts(), judge_doubt)) {
      return stop_early();
    }
    const bool is_explorable = settings_.engine == Engine::Both && is_small(launch_);
    const prover::Request first_try{.effort = is_explorable ? smt::Effort::Brief : smt::Effort::Full,
                                    .judge = judge_doubt,
                                    .refines_briefly = true};
    const bool starts_plainly = !settings_.infers || !inference.leaves_shape_open();
    if (starts_plainly) {
      const prover::Proof plain = prove(first_try);
      if (!settings_.infers || (plain.is_complete() && !has_error(found_))) return;
      if (has_error(found_) && std::none_of(plain.doubts.begin(), plain.doubts.end(), mentions_an_argument)) return;
    }

    Outcome without_preconditions = std::exchange(result_.outcome, {});
    Outcome findings_without = std::exchange(found_, {});
    inference.strengthen();
    facts_ = inference.facts();
    const auto is_natural = [&](const Finding& finding) { return inference.allows(finding.witness); };
    const std::vector<Finding>& earlier = findings_without.findings;
    const bool stands = has_error(findings_without) && std::all_of(earlier.begin(), earlier.end(), is_natural);
    if (starts_plainly && (facts_.empty() || stands)) {
      facts_.clear();
      result_.outcome = std::move(without_preconditions);
      found_ = std::move(findings_without);
      return;
    }
    const prover::Proof proof = prove({.facts = facts_, .judge = judge_doubt});
    if (proof.is_complete() && !has_error(found_)) conclude(inference.weaken(proof));
    facts_ = inference.facts();
    std::vector<Precondition> first_values = std::exchange(result_.outcome.preconditions, inference.preconditions());
    result_.outcome.merge({.preconditions = std::move(first_values)});
  }

  void stop_early() {
    has_stopped_early_ = true;
    conclude({.obstacles = {
                  {launch_.kernel->range.place(), "this kernel is long, so the check stopped at its first faults"}}});
    for (const Kind kind : prover::kProvedKinds) {
      if (settings_.kinds.contains(kind)) result_.outcome.checks[kind] = Status::Undecided;
    }
  }

  bool is_undecided() const {
    return result_.outcome.verdict() == Verdict::Inconclusive && !has_error(found_) && !has_error(progress_) &&
           !has_lazy_run_;
  }

  void prove_with_full_effort() {
    std::vector<Precondition> preconditions = result_.outcome.preconditions;
    prove({.facts = facts_, .judge = [this](const prover::Doubt& doubt) { return judge(doubt); }});
    result_.outcome.merge({.preconditions = std::move(preconditions)});
  }

  prover::Proof prove(const prover::Request& request) {
    prover::Proof proof = prover::prove(context_, solver_, launch_, sizes_, settings_, request);
    if (proof.contradiction)
      throw InputError(*proof.contradiction, "the kernel's assumptions contradict each other or the launch");
    if (request.judge) {
      judge_patiently(proof, kFuelForSecondRun, 4);
      judge_patiently(proof, kFuelForLongRun, 1);
    }
    may_try_harder_ = (request.effort != smt::Effort::Full || request.refines_briefly) &&
                      std::any_of(proof.doubts.begin(), proof.doubts.end(), [](const prover::Doubt& doubt) {
                        return doubt.answer.result == smt::Satisfiability::Unknown;
                      });
    conclude(proof);
    return proof;
  }

  // A long run is worth its time only once no short one has shown an error.
  void judge_patiently(prover::Proof& proof, int64_t fuel, size_t most_runs) {
    size_t runs = 0;
    for (prover::Doubt& doubt : proof.doubts) {
      if (has_error(found_) || runs == most_runs) return;
      if (doubt.is_confirmed || (doubt.is_speculative && fuel == kFuelForLongRun) ||
          starved_.erase(prover::topic_of(doubt)) == 0)
        continue;
      ++runs;
      doubt.is_confirmed = judge(doubt, fuel);
    }
  }

  void conclude(const prover::Proof& proof) {
    proof_ = proof;
    result_.outcome = outcome_of(context_, launch_, settings_, proof);
    result_.used_contents |= proof.used_contents;
    result_.needs_lazy_contents |= proof.met_lazy_contents;
    if (wants_footprints_) result_.footprints = footprints_of(solver_, launch_, proof);
  }

  Confirmation run(const prover::Doubt& doubt, int64_t fuel = kFuelForFirstRun) {
    try {
      return confirm_doubt(solver_, doubt, settings_, fuel);
    } catch (const Unsupported&) {
      return {};  // the prover names the construct
    }
  }

  bool judge(const prover::Doubt& doubt, int64_t fuel = kFuelForFirstRun) {
    const auto is_shown = [&] {
      return std::any_of(found_.findings.begin(), found_.findings.end(),
                         [&](const Finding& finding) { return shows(finding, doubt); });
    };
    if (is_shown()) return true;
    const bool had_error = has_error(found_);
    if (has_lazy_run_ || (had_error && (doubt.is_speculative || runs_left_after_error_ == 0))) return false;
    Confirmation confirmation = run(doubt, fuel);
    if (confirmation.ran_out_of_fuel) starved_.insert(prover::topic_of(doubt));
    result_.needs_lazy_contents |= confirmation.needs_lazy_contents;
    has_lazy_run_ |= confirmation.needs_lazy_contents && !doubt.is_speculative;
    has_lazy_search_ |= confirmation.needs_lazy_contents && doubt.kind == Kind::TypeMismatch;
    for (Finding& finding : confirmation.findings) {
      if (!settings_.kinds.contains(finding.diagnostic.kind)) continue;
      result_.used_contents |= finding.diagnostic.is_error();
      found_.add(std::move(finding));
    }
    if (had_error && !is_shown()) --runs_left_after_error_;
    return is_shown();
  }

  void explore_all() {
    constexpr int64_t kFuel = 100'000'000;
    const std::vector<semantics::NdRange> ranges = fixed_ranges(launch_);
    if (ranges.empty()) return;
    semantics::Launch launch = launch_;
    launch.facts.insert(launch.facts.end(), facts_.begin(), facts_.end());
    Outcome explored{.checks = result_.outcome.checks};
    for (const Kind kind : prover::kProvedKinds) {
      if (settings_.kinds.contains(kind)) explored.checks[kind] = Status::Proved;
    }
    for (auto& check : explored.checks) check.second = Status::Proved;
    for (const semantics::NdRange& range : ranges) {
      launch.range = range;
      const auto share_of = [&](int64_t fuel) {
        return settings_.engine == Engine::Explorer ? INT64_MAX / 2 : fuel / std::ssize(ranges);
      };
      std::optional<Exploration> quick = explore_without_payload(context_, launch, settings_, share_of(kFuel));
      const int64_t fuel = share_of(result_.needs_lazy_contents ? kFuelForFirstRun : kFuel);
      Exploration exploration = quick ? std::move(*quick) : explore(context_, launch, settings_, fuel);
      result_.needs_lazy_contents |= exploration.needs_lazy_contents;
      result_.used_contents |= exploration.is_complete || !exploration.findings.empty();
      for (Finding& finding : exploration.findings) found_.add(std::move(finding));
      if (!exploration.is_complete) {
        if (settings_.engine == Engine::Explorer) result_.outcome.obstacles = {exploration.obstacle};
        return;
      }
      for (const Kind kind : {Kind::Uninitialized, Kind::TypeMismatch}) {
        if (!settings_.kinds.contains(kind) || (kind == Kind::TypeMismatch && !explored.checks.contains(kind)))
          continue;
        explored.merge({.checks = {{kind, exploration.follows_all_data ? Status::Proved : Status::Searched}}});
      }
      explored.merge(
          {.preconditions = std::move(exploration.preconditions), .assumptions = std::move(exploration.assumptions)});
      if (wants_footprints_ && ranges.size() == 1) result_.footprints = std::move(exploration.footprints);
    }
    result_.outcome.obstacles.clear();
    result_.outcome.checks.clear();
    result_.outcome.merge(std::move(explored));
  }

  void check_deadlock() {
    if (!settings_.kinds.contains(Kind::Deadlock) && !settings_.kinds.contains(Kind::ProgressAssumption)) return;
    if (has_stopped_early_) {
      if (settings_.kinds.contains(Kind::Deadlock)) progress_.checks[Kind::Deadlock] = Status::Undecided;
    } else if (may_wait(*launch_.kernel)) {
      result_.used_contents = true;
      std::optional<Outcome> proved =
          protocols::prove_progress(context_, solver_, launch_, sizes_, facts_, proof_, settings_);
      progress_ = proved ? std::move(*proved) : check_progress(context_, launch_, settings_);
    } else if (settings_.kinds.contains(Kind::Deadlock)) {
      progress_.checks[Kind::Deadlock] = Status::Proved;
    }
  }

  semantics::Context& context_;
  const semantics::Launch& launch_;
  const Settings& settings_;
  bool wants_footprints_;
  smt::Solver solver_;
  semantics::Grid sizes_ = summary::open_grid(context_, launch_);
  std::vector<smt::Term> facts_;  // that were inferred
  prover::Proof proof_;           // the latest, from those facts
  LaunchResult result_;
  Outcome found_;                    // only findings
  std::set<prover::Topic> starved_;  // their runs needed more fuel
  Outcome progress_;
  unsigned runs_left_after_error_ = 2;  // that show nothing new
  bool may_try_harder_ = false;
  bool has_stopped_early_ = false;
  bool has_lazy_run_ = false;  // the host will ask again, with its buffers computed
  bool has_lazy_search_ = false;
};

}  // namespace

LaunchResult check_launch(semantics::Context& context, const semantics::Launch& launch, const Settings& settings,
                          bool wants_footprints) {
  return with_spurious_failures(LaunchCheck(context, launch, settings, wants_footprints).check(), *launch.kernel);
}

LaunchResult prove_launch(semantics::Context& context, const semantics::Launch& launch, const Settings& settings) {
  return with_spurious_failures(LaunchCheck(context, launch, settings, true).prove_briefly(), *launch.kernel);
}

}  // namespace clverify::checker
