// A host is run in one or more attempts. The first leaves long loops and all launches lazy, and usually settles
// everything. It may leave doubts: faults on paths or values that were not computed. Those are pursued by
//   1. fixing the inputs that the solver names, which makes the path concrete;
//   2. computing only what depends on no input, which is enough for a launch that needs its indices but not its data;
//   3. computing, with all data fixed, which finds most real faults quickly;
//   4. computing, with the inputs open, which may prove what was doubted.
// Every attempt contributes the faults that it ran into. Only one that fixed no input can prove anything.
#include "checker/host/check_host.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "checker/host/executor.h"

namespace clverify::checker {
namespace host {
namespace {

constexpr Steps kStepsToSettle = 400'000'000;
constexpr Steps kStepsToSearch = 4'000'000;
constexpr size_t kMostReplays = 4;
constexpr int kMostRetriesForFamilies = 3;

struct Attempt {
  Outcome outcome;
  std::vector<Doubt> doubts;
  std::optional<Label> failing_exit;  // if no path succeeds
  bool covers_all_inputs = true;
  bool is_worth_searching = false;  // it took bytes to be set, and computing them would be quick
  bool has_unproved_family = false;
  bool awaits_contents = false;
};

class HostChecker {
 public:
  HostChecker(semantics::Context& context, const ir::Module& module, const HostInputs& inputs, const Settings& settings)
      : context_(context),
        module_(module),
        host_inputs_(inputs),
        settings_(settings),
        solver_(context.terms, context.deadline),
        device_(context, inputs, settings, &module),
        inputs_(context) {}

  Outcome check() {
    proof_ = attempt({}, {.is_first = true});
    if (needs_eager_launches()) {
      device_.launches.defers = false;
      proof_ = attempt({}, {.is_first = true});
    }
    replay();
    if (!open_doubts().empty()) {
      compute();
    } else if (proof_.is_worth_searching && proof_.doubts.empty() && !has_defect() && !context_.deadline.passed()) {
      attempt({.rest = InputChoice::Rest::Scattered}, {kStepsToSearch, kStepsToSearch, UINT64_MAX});
    }
    return conclude();
  }

 private:
  // The launch that kept its family from being proved is checked on its own the next time, and in the end all are.
  Attempt attempt(const InputChoice& choice, Diligence diligence) {
    for (int retries = 0;; ++retries) {
      if (retries == kMostRetriesForFamilies) device_.launches.defers = false;
      Attempt result = attempt_once(choice, diligence);
      if (!result.has_unproved_family || has_defect() || context_.deadline.passed()) return result;
    }
  }

  Attempt attempt_once(InputChoice choice, Diligence diligence) {
    inputs_.start(std::move(choice));
    Session session(context_, solver_, module_, settings_, device_, inputs_);
    Launches& launches = device_.launches;
    launches.start([&](LaunchReport report) { session.report(std::move(report)); });
    launches.facts = [&] { return session.facts_about_inputs(); };
    Executor executor(session, host_inputs_, diligence);
    executor.run();

    Evidence& evidence = session.evidence;
    Attempt result{std::move(evidence.outcome), std::move(evidence.doubts)};
    recall_bases(result.doubts);
    result.covers_all_inputs = inputs_.fixed().empty();
    result.awaits_contents = evidence.awaits_contents;
    result.is_worth_searching = (evidence.is_blurred || launches.is_blurred) &&
                                session.skipped + launches.skipped <= kStepsToSearch &&
                                settings_.kinds.contains(Kind::Uninitialized);
    if (!evidence.has_succeeded) result.failing_exit = executor.failing_exit;
    if (result.covers_all_inputs) prove_families(result);
    for (const Finding& finding : result.outcome.findings) found_.add(finding);
    return result;
  }

  // Where computing hides what an `assert` is about, an earlier attempt may have seen it.
  void recall_bases(std::vector<Doubt>& doubts) {
    for (Doubt& doubt : doubts) {
      if (doubt.kind != Kind::Assertion) continue;
      if (std::ranges::count(own_assertions_, doubt.label.place) == 0) {
        if (doubt.basis == Basis::Host) own_assertions_.push_back(doubt.label.place);
      } else if (doubt.basis == Basis::Either) {
        doubt.basis = Basis::Host;
      }
    }
  }

  void prove_families(Attempt& result) {
    if (std::ranges::any_of(result.doubts, &Doubt::is_final) && context_.deadline.passed()) return;
    try {
      Outcome families = device_.launches.prove_deferred();
      for (Label& obstacle : std::exchange(families.obstacles, {})) {
        result.doubts.push_back({.label = std::move(obstacle), .is_lazy = true, .api_calls = UINT64_MAX});
        result.has_unproved_family = true;
      }
      result.outcome.merge(std::move(families));
    } catch (const OutOfTime&) {
      result.doubts.push_back(
          {.label = {{}, "the time limit ran out while launches were being proved"}, .is_final = true});
    }
  }

  bool has_defect() const { return found_.verdict() == Verdict::Defect; }

  // A launch that is put off is taken to touch whole buffers, which may be all that a doubt rests on.
  bool needs_eager_launches() const {
    const auto is_about_bytes = [](const Doubt& doubt) {
      return doubt.kind == Kind::HostRace || doubt.kind == Kind::ApiMisuse;
    };
    return !has_defect() && !context_.deadline.passed() && device_.launches.has_deferred() &&
           std::ranges::any_of(proof_.doubts, is_about_bytes);
  }

  bool is_confirmed(const Doubt& doubt) const {
    return std::ranges::any_of(found_.findings, [&](const Finding& finding) {
      return finding.diagnostic.is_error() && finding.diagnostic.kind == doubt.kind &&
             std::ranges::any_of(finding.diagnostic.labels, [&](const Label& label) {
               return label.place.file == doubt.label.place.file && label.place.line == doubt.label.place.line;
             });
    });
  }

  std::vector<Doubt> open_doubts() const {
    std::vector<Doubt> open;
    std::ranges::copy_if(proof_.doubts, std::back_inserter(open), [&](const Doubt& doubt) {
      return !doubt.is_final && !is_confirmed(doubt) && !context_.deadline.passed();
    });
    return open;
  }

  // Once there is a defect, further ones are worth only a quick look.
  Diligence diligence_for(std::span<const Doubt> doubts) const {
    const bool is_searched = std::ranges::all_of(doubts, is_only_searched);
    const Steps steps = has_defect() ? kStepsToSearch : is_searched ? 5 * kStepsToSearch : kStepsToSettle;
    uint64_t api_calls = 0;
    for (const Doubt& doubt : doubts) api_calls = std::max(api_calls, doubt.api_calls);
    return {steps, steps, api_calls};
  }

  void replay() {
    std::vector<Doubt> doubts = open_doubts();
    std::erase_if(doubts, [](const Doubt& doubt) { return doubt.inputs.empty(); });
    doubts.resize(std::min(doubts.size(), kMostReplays));
    for (const Doubt& doubt : doubts) {
      if (is_confirmed(doubt) || context_.deadline.passed() || !replayed_.insert(doubt.inputs).second) continue;
      if (doubt.is_lazy) {
        attempt({doubt.inputs, InputChoice::Rest::Scattered}, diligence_for({&doubt, 1}));
      } else {
        attempt({doubt.inputs}, {});
      }
    }
  }

  // An attempt that covers all inputs replaces the proof, unless it ran out of time.
  bool adopt(Attempt computed) {
    if (!computed.covers_all_inputs) return false;
    if (!context_.deadline.passed()) proof_ = std::move(computed);
    return true;
  }

  bool may_go_on() const { return !has_defect() && !open_doubts().empty(); }

  // Computing may lead further, to doubts that were out of reach. `diligence` then grows to cover those.
  Attempt attempt_in_full(InputChoice::Rest rest, Diligence& diligence) {
    Attempt result = attempt({.rest = rest}, diligence);
    const auto is_further = [&](const Doubt& doubt) { return doubt.is_lazy && doubt.api_calls > diligence.api_calls; };
    if (std::ranges::none_of(result.doubts, is_further) || !may_go_on()) return result;
    diligence.loop_steps = diligence.launch_steps = diligence_for(result.doubts).loop_steps;
    diligence.api_calls = UINT64_MAX;
    return attempt({.rest = rest}, diligence);
  }

  bool settles_without_data() {
    if (!proof_.awaits_contents || !inputs_.has_drawn_data()) return false;
    Diligence diligence = diligence_for(open_doubts());
    diligence.spares_unknowns = true;
    Attempt spared = attempt_in_full(InputChoice::Rest::Open, diligence);
    return spared.doubts.empty() && adopt(std::move(spared));
  }

  void compute() {
    if (settles_without_data()) return;
    Diligence diligence = diligence_for(open_doubts());
    Attempt concrete = attempt_in_full(InputChoice::Rest::Scattered, diligence);
    const bool has_data = !adopt(std::move(concrete));
    if (has_data && may_go_on() && std::ranges::any_of(open_doubts(), &Doubt::is_lazy)) adopt(attempt({}, diligence));
    replay();
    if (has_data && may_go_on()) attempt({.rest = InputChoice::Rest::Lowest}, diligence);
  }

  static bool is_only_searched(const Doubt& doubt) {
    return doubt.is_fault && (doubt.kind == Kind::TypeMismatch || doubt.basis != Basis::Host);
  }

  static void note_doubt(const Doubt& doubt, Outcome& outcome) {
    const Status status = is_only_searched(doubt) ? Status::Searched : Status::Undecided;
    for (auto& [kind, old] : outcome.checks) {
      if (kind == doubt.kind || (!doubt.kind && !is_warning(kind))) old = std::max(old, status);
    }
    if (status == Status::Searched) {
      outcome.not_checked.push_back(fmt::format("whether {} for some results of the kernels (line {})",
                                                doubt.label.text, doubt.label.place.line));
    } else if (doubt.is_fault) {
      outcome.obstacles.push_back(
          {doubt.label.place, doubt.label.text + ": that was neither ruled out nor seen in a concrete run"});
    } else {
      outcome.obstacles.push_back(doubt.label);
    }
  }

  // A host that gives up at once has shown nothing of what it was written for.
  void note_failing_exit(Outcome& outcome) const {
    if (!proof_.failing_exit || device_.has_launched() || outcome.verdict() != Verdict::Verified) return;
    const std::set<std::string>& missing = device_.missing_files();
    const std::string advice = missing.empty() ? "if it needs arguments, give them after `--`"
                                               : fmt::format("it could not open `{}`", fmt::join(missing, "`, `"));
    outcome.obstacles.push_back(
        {proof_.failing_exit->place,
         fmt::format("the host exits with {} before it launches a kernel; {}", proof_.failing_exit->text, advice)});
  }

  Outcome conclude() {
    const ir::Function& main = *module_.find_function("main");
    Outcome outcome = outcome_without_faults(settings_);
    outcome.subject = fmt::format("host `{}`", main.range.place().file);
    outcome.place = main.range.place();
    outcome.warnings = module_.warnings;
    outcome.merge(std::move(proof_.outcome));
    outcome.merge(found_);
    outcome.merge(device_.notes());
    for (const Doubt& doubt : proof_.doubts) {
      if (!is_confirmed(doubt)) note_doubt(doubt, outcome);
    }
    note_failing_exit(outcome);
    if (context_.deadline.passed() && std::ranges::none_of(proof_.doubts, &Doubt::is_final) &&
        outcome.verdict() == Verdict::Inconclusive) {
      outcome.obstacles.push_back(
          {{}, "the time limit ran out while the host's data was being computed; raise `--timeout`"});
    }
    return outcome;
  }

  semantics::Context& context_;
  const ir::Module& module_;
  const HostInputs& host_inputs_;
  const Settings& settings_;
  smt::Solver solver_;
  Device device_;
  Inputs inputs_;
  std::set<ChosenInputs> replayed_;
  std::vector<Place> own_assertions_;  // that were doubted for the host's own values
  Attempt proof_;                      // the latest that covered all inputs
  Outcome found_;                      // the findings of all attempts
};

}  // namespace

Outcome outcome_without_faults(const Settings& settings) {
  Outcome outcome;
  for (size_t index = 0; index < kKindCount; ++index) {
    const auto kind = static_cast<Kind>(index);
    const bool is_searched = kind == Kind::Uninitialized || kind == Kind::TypeMismatch;
    if (settings.kinds.contains(kind) && !is_warning(kind))
      outcome.checks[kind] = is_searched ? Status::Searched : Status::Proved;
  }
  return outcome;
}

}  // namespace host

Outcome check_host(semantics::Context& context, const std::shared_ptr<const ir::Module>& host, const HostInputs& inputs,
                   const Settings& settings) {
  return host::HostChecker(context, *host, inputs, settings).check();
}

}  // namespace clverify::checker
