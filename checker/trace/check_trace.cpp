// A trace is one path of a host, with all its data known. Its calls go to the same model as a host's, so the verdict
// covers all schedules of their commands and work-items. What launches write is first left lazy. If that leaves
// something open, the trace is replayed once more, computing it.
#include <fmt/format.h>

#include <algorithm>

#include "checker/host/check_host.h"
#include "checker/host/device.h"
#include "checker/trace/recorded_host.h"
#include "models/opencl/device.h"
#include "support/error.h"

namespace clverify::checker {
namespace trace {
namespace {

constexpr uint64_t kStepsToComputeTrace = 400'000'000;
constexpr uint64_t kStepsToSearchTrace = 4'000'000;

class TraceChecker {
 public:
  TraceChecker(semantics::Context& context, const std::filesystem::path& path, const HostInputs& inputs,
               const Settings& settings)
      : context_(context),
        trace_(path),
        sites_(trace_),
        inputs_(inputs),
        settings_(settings),
        device_(context, inputs, settings, nullptr) {
    offer_source_files();
  }

  Outcome check() {
    host::Launches& launches = device_.launches;
    Outcome replayed = replay_all();
    const bool is_open = depends_on_contents_ && replayed.verdict() == Verdict::Inconclusive;
    const bool is_worth_searching = launches.is_blurred && launches.skipped <= kStepsToSearchTrace;
    if ((is_open || is_worth_searching) && !context_.deadline.passed()) {
      launches.defers = false;
      launches.fuel = kStepsToComputeTrace;
      replayed = replay_all();
    }
    return conclude(std::move(replayed));
  }

 private:
  // A kernel's text is looked for in the program's own files, and in the kernel files where it ran.
  void offer_source_files() {
    std::set<std::filesystem::path> files = trace_.named_files;
    std::error_code error;
    for (const auto& entry : std::filesystem::directory_iterator(trace_.folder, error)) {
      if (entry.path().extension() == ".cl") files.insert(entry.path());
    }
    for (const std::filesystem::path& file : files) {
      if (is_text_file(file)) device_.open_file(shortened(file).string(), {});
    }
  }

  models::opencl::Device device_of(const RecordedProcess& process) const {
    if (inputs_.device_profile) return models::opencl::Device::read_profile(*inputs_.device_profile);
    return process.device.empty() ? models::opencl::Device()
                                  : models::opencl::Device::of_facts(process.device, {trace_.path().string()});
  }

  void replay(const RecordedProcess& process, Outcome& outcome) {
    models::opencl::Runtime runtime(device_, device_of(process));
    RecordedHost host(context_, trace_, sites_, runtime, outcome);
    std::optional<int> exit_status = trace_.signal == 0 ? trace_.exit_status : std::nullopt;
    const auto stop = [&](Place place, std::string cause) {
      outcome.obstacles.push_back({std::move(place), std::move(cause)});
      exit_status.reset();
    };
    try {
      for (const RecordedCall& call : process.calls) host.replay(call);
    } catch (const RecordingStops&) {
      stop(host.range().place(), "the calls after this one were not checked");
    } catch (const Unsupported& error) {
      stop(error.place(), error.what());
    } catch (const OutOfTime& error) {
      stop(host.range().place(), error.what());
    }
    runtime.finish(host, exit_status);
    for (const auto& [kind, suspicion] : host.suspicions) {
      if (!settings_.kinds.contains(kind) || outcome.checks[kind] == Status::Violated) continue;
      outcome.checks[kind] = Status::Undecided;
      outcome.obstacles.push_back(suspicion);
      depends_on_contents_ = true;
    }
  }

  Outcome replay_all() {
    Outcome outcome;
    device_.launches.start([&](host::LaunchReport report) {
      depends_on_contents_ = depends_on_contents_ || report.depends_on_contents;
      outcome.merge(std::move(report.outcome));
    });
    for (const RecordedProcess& process : trace_.processes) replay(process, outcome);
    try {
      Outcome families = device_.launches.prove_deferred();
      depends_on_contents_ = depends_on_contents_ || !families.obstacles.empty();
      outcome.merge(std::move(families));
    } catch (const OutOfTime& error) {
      outcome.obstacles.push_back({{trace_.path().string()}, error.what()});
    }
    return outcome;
  }

  Outcome conclude(Outcome replayed) const {
    Outcome outcome = host::outcome_without_faults(settings_);
    std::erase_if(replayed.findings,
                  [&](const Finding& finding) { return !settings_.kinds.contains(finding.diagnostic.kind); });
    std::erase_if(replayed.checks, [&](const auto& check) { return !settings_.kinds.contains(check.first); });
    outcome.merge(std::move(replayed));
    outcome.merge(device_.notes());
    outcome.assumptions.emplace_back("the program makes the recorded calls, with the recorded data");
    outcome.not_checked.emplace_back(
        "the program's own accesses to memory, and the types of its data, which a trace does not show");
    if (std::any_of(trace_.processes.begin(), trace_.processes.end(),
                    [](const RecordedProcess& p) { return p.threads.size() > 1; })) {
      outcome.assumptions.emplace_back("the program's threads always make their calls in the recorded order");
    }
    const Place place{trace_.path().string()};
    if (!trace_.exit_status) {
      outcome.obstacles.push_back({place, "the trace has no end, so later calls may be missing; record it again"});
    } else if (trace_.signal != 0) {
      outcome.obstacles.push_back(
          {place,
           fmt::format("signal {} ended the program, so only its calls until then were checked", trace_.signal)});
    }
    return outcome;
  }

  semantics::Context& context_;
  TraceFile trace_;
  CallSites sites_;
  const HostInputs& inputs_;
  const Settings& settings_;
  host::Device device_;
  bool depends_on_contents_ = false;
};

}  // namespace
}  // namespace trace

Outcome check_trace(semantics::Context& context, const std::filesystem::path& trace, const HostInputs& inputs,
                    const Settings& settings) {
  return trace::TraceChecker(context, trace, inputs, settings).check();
}

}  // namespace clverify::checker
