// Sizes and integer arguments that were left open can make almost any wait endless, so unless the user wants them
// taken as they come, a deadlock counts only if it shows for every natural choice of them.
#include "checker/explorer/progress.h"

#include <fmt/core.h>

#include <algorithm>

#include "checker/explorer/deadlock_report.h"
#include "checker/explorer/explorer.h"
#include "checker/explorer/inputs.h"
#include "checker/explorer/pipe_traffic.h"

namespace clverify::checker {
namespace {

// Fills in what is open: the first dimension with these sizes, the others with 1. Nothing if they do not fit.
std::optional<semantics::NdRange> fixed_range(const semantics::Launch& launch, uint64_t local_size, uint64_t groups) {
  semantics::NdRange range = launch.range;
  const auto& required = launch.kernel->required_local_size;
  if (!range.dimensions) range.dimensions = required && (*required)[2] > 1 ? 3 : required && (*required)[1] > 1 ? 2 : 1;
  range.complete();
  for (size_t d = 0; d < 3; ++d) {
    range.offset[d] = range.offset[d].value_or(0);
    range.local_size[d] = range.local_size[d].value_or(required ? (*required)[d] : d == 0 ? local_size : 1);
    if (!range.global_size[d]) range.num_groups[d] = range.num_groups[d].value_or(d == 0 ? groups : 1);
    if (!launch.range.local_size[d] && range.global_size[d].value_or(0) % *range.local_size[d] != 0)
      return std::nullopt;
  }
  range.complete();
  return range;
}

// The open integer arguments that the kernel uses, unless a requirement speaks of the launch.
std::vector<size_t> open_counts(const semantics::Launch& launch) {
  const ir::Function& kernel = *launch.kernel;
  std::vector<size_t> open;
  for (size_t i = 0; i < launch.arguments.size(); ++i) {
    const ir::Parameter& parameter = kernel.parameters[i];
    if (parameter.variable->type->kind != ir::TypeKind::Integer || !launch.arguments[i].front().is_symbolic) continue;
    const auto uses_it = [&](const ir::Instruction& user) {
      return std::find(user.operands.begin(), user.operands.end(), parameter.values.front()) != user.operands.end();
    };
    if (std::any_of(kernel.instructions.begin(), kernel.instructions.end(), uses_it)) open.push_back(i);
  }
  return open;
}

// The launch with its open counts equal to the global size, the number of groups, or the local size.
std::vector<semantics::Launch> with_natural_counts(const semantics::Launch& fixed, const Settings& settings) {
  const std::vector<size_t> open = open_counts(fixed);
  if (open.empty() || !settings.infers) return {fixed};
  const uint64_t items = count_work_items(fixed.range);
  std::vector<semantics::Launch> launches;
  for (const uint64_t count : std::set{items, items / count_in_group(fixed.range), count_in_group(fixed.range)}) {
    semantics::Launch& launch = launches.emplace_back(fixed);
    for (const size_t i : open) {
      launch.arguments[i] = {
          semantics::Value::of(count & ir::mask_of(ir::width_of(fixed.kernel->parameters[i].variable->type->scalar)))};
    }
  }
  return launches;
}

// What the launches of a family, so far, have in common.
struct Agreement {
  std::optional<Finding> first_deadlock;
  bool has_exception = false;  // a sensible launch that showed none

  bool deadlocks() const { return first_deadlock && !has_exception; }

  void add(semantics::Context& context, const semantics::Launch& fixed, const Settings& settings) {
    for (const semantics::Launch& launch : with_natural_counts(fixed, settings)) {
      if (has_exception || (first_deadlock && !settings.infers)) return;
      try {
        DeadlockVerdict verdict = search_for_deadlock(context, launch, settings, Thoroughness::QuickLook);
        if (verdict.is_senseless && settings.infers) continue;
        has_exception = !verdict.deadlock && settings.infers;
        if (!first_deadlock) first_deadlock = std::move(verdict.deadlock);
      } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): the requirements rule out what was chosen here
      }
    }
  }
};

DeadlockVerdict decide_open(semantics::Context& context, const semantics::Launch& launch, const Settings& settings) {
  std::vector<semantics::NdRange> tried;
  const uint64_t beyond_resident = settings.resident_groups.value_or(2) + 1;
  for (const uint64_t groups : std::set<uint64_t>{1, 2, beyond_resident}) {
    Agreement agreement;
    for (uint64_t local_size = 2; local_size <= launch.range.max_group_size && !agreement.has_exception;
         local_size *= 2) {
      const std::optional<semantics::NdRange> range = fixed_range(launch, local_size, groups);
      const auto is_same = [&](const semantics::NdRange& old) {
        return old.global_size == range->global_size && old.local_size == range->local_size;
      };
      if (!range || std::any_of(tried.begin(), tried.end(), is_same)) continue;
      semantics::Launch fixed = launch;
      fixed.range = tried.emplace_back(*range);
      agreement.add(context, fixed, settings);
    }
    if (agreement.deadlocks()) return {std::move(agreement.first_deadlock)};
  }
  return {
      .obstacle = {
          {}, "small launches of it end, which proves nothing about others; give `--global-size` and `--local-size`"}};
}

DeadlockVerdict decide_fixed(semantics::Context& context, const semantics::Launch& fixed, const Settings& settings,
                             Thoroughness thoroughness) {
  DeadlockVerdict verdict = search_for_deadlock(context, fixed, settings, thoroughness);
  if (!verdict.deadlock || !settings.infers || open_counts(fixed).empty()) return verdict;
  Agreement agreement;
  agreement.add(context, fixed, settings);
  if (agreement.deadlocks()) return {std::move(agreement.first_deadlock)};
  if (!agreement.has_exception) return verdict;
  const std::string& name = fixed.kernel->parameters[open_counts(fixed).front()].variable->name;
  return {.obstacle = {verdict.deadlock->diagnostic.labels.front().place,
                       fmt::format("whether this wait ends depends on `{0}`; give `--arg {0}=VALUE`", name)}};
}

Place place_of_first_wait(const semantics::Launch& launch) {
  const std::vector<WaitLoop> loops = find_wait_loops(Dependence(*launch.kernel, &launch));
  return (loops.empty() ? launch.kernel->range : (*launch.kernel)[loops.front().polls.front()].range).place();
}

}  // namespace

DeadlockVerdict decide_deadlock(semantics::Context& context, const semantics::Launch& launch, const Settings& settings,
                                Thoroughness thoroughness) {
  const semantics::Launch remnant = keep_only_waiting(launch);
  DeadlockVerdict verdict = launch.range.is_fixed() ? decide_fixed(context, remnant, settings, thoroughness)
                                                    : decide_open(context, remnant, settings);
  if (!verdict.deadlock && !verdict.is_proved && verdict.obstacle.place.line == 0) {
    verdict.obstacle = {place_of_first_wait(launch),
                        "this loop waits, and is not proved to end: " + verdict.obstacle.text};
  }
  return verdict;
}

std::optional<Finding> find_progress_assumption(semantics::Context& context, const semantics::Launch& launch,
                                                const Settings& settings) {
  if (settings.progress == Progress::Spec && !settings.resident_groups) return std::nullopt;
  Settings unaided = settings;
  unaided.progress = Progress::Spec;
  unaided.resident_groups.reset();
  std::optional<Finding> finding = decide_deadlock(context, launch, unaided, Thoroughness::QuickLook).deadlock;
  if (!finding) return std::nullopt;
  Diagnostic& diagnostic = finding->diagnostic;
  diagnostic.kind = Kind::ProgressAssumption;
  diagnostic.message = "OpenCL does not promise that this wait ends";
  std::erase_if(diagnostic.notes, [](const Note& note) { return note.topic == "schedule" || note.topic == "help"; });
  diagnostic.notes.push_back({"assumed", describe_progress(settings)});
  return finding;
}

std::string describe_progress(const Settings& settings) {
  constexpr std::string_view kPromises[] = {"a work-group that has started keeps running, perhaps in lock-step",
                                            "some work-group keeps running, perhaps in lock-step",
                                            "every work-item of a work-group that has started keeps running",
                                            "the unfinished work-group with the lowest id keeps running",
                                            "work-groups that have started, and all with lower ids, keep running",
                                            "every work-item keeps running"};
  std::string text = fmt::format("{} (`--progress {}`)", kPromises[static_cast<size_t>(settings.progress)],
                                 name_of(settings.progress));
  if (settings.resident_groups) text += fmt::format(", and {} work-groups run together", *settings.resident_groups);
  return text;
}

Outcome check_progress(semantics::Context& context, const semantics::Launch& launch, const Settings& settings) {
  Outcome outcome;
  const bool wants_verdict = settings.kinds.contains(Kind::Deadlock);
  const bool wants_warning = settings.kinds.contains(Kind::ProgressAssumption);
  if (!wants_verdict && !wants_warning) return outcome;
  if (const std::optional<PipeTraffic> traffic = count_pipe_traffic(context, launch); traffic && traffic->never_fails) {
    if (wants_verdict) outcome.checks[Kind::Deadlock] = Status::Proved;
    return outcome;
  }
  DeadlockVerdict verdict =
      decide_deadlock(context, launch, settings, wants_verdict ? Thoroughness::Proof : Thoroughness::QuickLook);
  if (wants_warning) {
    outcome.checks[Kind::ProgressAssumption] = Status::Searched;
    std::optional<Finding> warning =
        verdict.deadlock ? std::nullopt : find_progress_assumption(context, launch, settings);
    if (warning) outcome.add(std::move(*warning));
  }
  if (!wants_verdict) return outcome;
  outcome.checks[Kind::Deadlock] = verdict.is_proved ? Status::Proved : Status::Undecided;
  if (verdict.deadlock) {
    outcome.add(std::move(*verdict.deadlock));
  } else if (verdict.is_proved) {
    outcome.preconditions = std::move(verdict.preconditions);
    outcome.assumptions = std::move(verdict.assumptions);
    outcome.assumptions.push_back(describe_progress(settings));
  } else {
    outcome.obstacles.push_back(std::move(verdict.obstacle));
  }
  return outcome;
}

}  // namespace clverify::checker
