// Confirms a candidate with as little running as it takes. First only its work-items run, then their whole groups, and
// where atomics decide what happens, other schedules of those and then the whole launch. If none of that shows a
// fault, the inputs that the candidate leaves open are filled in another way.
#include <algorithm>

#include "checker/explorer/concrete_run.h"
#include "checker/explorer/explorer.h"

namespace clverify::checker {
namespace {

constexpr int64_t kFuelForLocks = 10'000'000;
constexpr int64_t kFuelForSchedules = 3'000'000;
constexpr int64_t kFuelForOtherInputs = 20'000'000;  // no further filler is tried once this much is spent
constexpr uint64_t kGroupsRunByDefault = 4;

class Confirmer {
 public:
  Confirmer(semantics::Context& context, const Plan& plan, const Candidate& candidate, const Settings& settings)
      : context_(context),
        plan_(plan),
        candidate_(candidate),
        settings_(settings),
        goal_{candidate.kind, {}, candidate.work_items} {
    for (const ir::ValueId id : candidate.instructions) {
      if (id < plan.kernel.instructions.size()) goal_.lines.push_back(plan.kernel[id].range.place().line);
    }
  }

  void try_launch(const semantics::Launch& fixed) {
    for (const Filler filler : kFillers) {
      if (is_done() || (filler != kFillers.front() && spent_ > std::min(candidate_.fuel, kFuelForOtherInputs))) return;
      const auto concrete =
          make_concrete(context_, fixed, plan_, {candidate_.model, candidate_.wishes, filler, settings_.infers});
      if (!concrete) return;
      try_inputs(*concrete);
      is_first_filler_ = false;
      const bool do_contents_matter = plan_.depends_on_data(settings_.infers) || has_seen_equal_writes_;
      if (!has_open_floats(fixed) && !(concrete->filler && do_contents_matter)) return;
    }
  }

  Confirmation result;

 private:
  bool is_done() const { return !result.findings.empty(); }

  static bool has_open_floats(const semantics::Launch& launch) {
    for (size_t i = 0; i < launch.arguments.size(); ++i) {
      if (launch.arguments[i].front().is_symbolic && ir::is_float(launch.kernel->parameters[i].variable->type->scalar))
        return true;
    }
    return false;
  }

  void try_inputs(const ConcreteLaunch& concrete) {
    // Without the rest of its group, a work-item may read what they would have written.
    const bool may_run_alone = !candidate_.work_items.empty() && candidate_.kind != Kind::Uninitialized;
    if (may_run_alone) {
      const bool has_finished = run_involved(concrete, true, false) == Schedule::End::Finished;
      if (has_finished) run_involved(concrete, true, true);
      if (has_finished && !plan_.has_meetings && !plan_.has_unordered_updates) return;
    }
    run_involved(concrete, false, false);
    if (!plan_.has_visible_steps) return;
    run_involved(concrete, false, true);
    const int64_t little_fuel = std::min(candidate_.fuel / 16, kFuelForSchedules);
    attempt(concrete, {.compares_clocks = true}, little_fuel, [&](ConcreteRun& run) {
      run.search_schedules(
          {.start = [&](World& world) { start(run.machine, world, may_run_alone && !plan_.has_meetings, false); }});
    });
    if (!plan_.groups_interact || !is_first_filler_) return;
    // What goes wrong with a lock shows in a few groups. A count of finished groups needs them all.
    const int64_t fuel = plan_.wait_loops.empty() ? candidate_.fuel : little_fuel;
    attempt(concrete, {}, fuel, [&](ConcreteRun& run) { run.run_whole_launch(false); });
    attempt(concrete, {}, little_fuel, [&](ConcreteRun& run) { run.run_whole_launch(true); });
    // It may take a third group to open a lock that is held.
    attempt(concrete, {.compares_clocks = true}, std::min(candidate_.fuel / 2, kFuelForSchedules),
            [&](ConcreteRun& run) {
              if (run.machine.group_count() > 2) run.search_schedules({.groups = 3});
            });
  }

  // The second order also takes turns step by step.
  Schedule::End run_involved(const ConcreteLaunch& concrete, bool is_alone, bool is_reversed) {
    Schedule::End end = Schedule::End::Stopped;
    const int64_t fuel = plan_.wait_loops.empty() ? candidate_.fuel : std::min(candidate_.fuel, kFuelForLocks);
    attempt(concrete, {.runs_backwards = is_reversed}, fuel, [&](ConcreteRun& run) {
      end = run.run_together([&](World& world) { start(run.machine, world, is_alone, is_reversed); },
                             is_reversed ? 1 : 64);
    });
    if (is_alone)
      std::erase_if(result.findings,
                    [](const Finding& finding) { return finding.diagnostic.kind == Kind::Uninitialized; });
    return end;
  }

  void start(KernelMachine& machine, World& world, bool is_alone, bool is_reversed) const {
    std::map<uint64_t, std::vector<uint32_t>> involved;
    for (const semantics::WorkItemId& work_item : candidate_.work_items) {
      if (machine.spawner.has(work_item))
        involved[machine.spawner.index_of(work_item.group)].push_back(machine.spawner.member_of(work_item));
    }
    if (involved.empty()) {
      for (uint64_t group = 0; group < std::min(kGroupsRunByDefault, machine.group_count()); ++group) involved[group];
    }
    for (const auto& [group, members] : involved)
      machine.start_part_of_group(world, group, is_alone ? members : std::vector<uint32_t>());
    if (is_reversed) std::reverse(world.unsettled.begin(), world.unsettled.end());
  }

  void attempt(const ConcreteLaunch& concrete, Rules rules, int64_t fuel,
               const std::function<void(ConcreteRun&)>& perform) {
    if (is_done() || spent_ > 2 * candidate_.fuel) return;
    rules.kinds = settings_.kinds;
    ConcreteRun run(context_, concrete, plan_, rules, goal_, fuel);
    perform(run);
    spent_ += fuel - run.machine.fuel;
    result.ran_out_of_fuel |= spent_ >= candidate_.fuel;
    result.findings = run.take_findings();
    has_seen_equal_writes_ |= run.machine.has_benign_race_on_data;
    result.needs_lazy_contents |= run.machine.needs_lazy_contents;
  }

  semantics::Context& context_;
  const Plan& plan_;
  const Candidate& candidate_;
  const Settings& settings_;
  Goal goal_;
  int64_t spent_ = 0;
  bool is_first_filler_ = true;
  bool has_seen_equal_writes_ = false;
};

}  // namespace

Confirmation confirm(semantics::Context& context, const semantics::Launch& launch, const Candidate& candidate,
                     const Settings& settings) {
  semantics::Launch fixed = launch;
  fixed.range = candidate.range;
  fixed.range.complete();
  if (count_in_group(fixed.range) > kFirstSubGroup || count_work_items(fixed.range) == 0) return {};
  const Plan plan(fixed);
  Confirmer confirmer(context, plan, candidate, settings);
  for (const semantics::Launch& sized : with_each_sub_group_size(fixed, settings, plan.depends_on_sub_group_size)) {
    confirmer.try_launch(sized);
  }
  return std::move(confirmer.result);
}

}  // namespace clverify::checker
