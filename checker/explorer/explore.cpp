// Covers a fixed launch. The search runs on symbolic inputs, where approximations and unknown float functions can make
// a path unreal, so whatever it finds is looked for again on inputs that the solver picks for that path.
#include <algorithm>

#include "checker/explorer/concrete_run.h"
#include "checker/explorer/explorer.h"
#include "checker/explorer/free_start.h"

namespace clverify::checker {
namespace {

constexpr uint64_t kMaxItemsInterleaved = 2048;
constexpr uint64_t kItemsWorthSearching = 16;  // with more, one concrete schedule is the quicker way to a fault
constexpr int64_t kLeastFuelForRerun = 20'000'000;
constexpr int64_t kFuelForOneSchedule = 30'000'000;
constexpr uint64_t kMaxItemsMerged = 256;
constexpr int kMaxUnrealFindings = 8;
constexpr const char* kBenignSoFar = "two racing writes store the same value in some schedules, perhaps not in all";
constexpr const char* kStoppedAtError = "the search stopped at the first error";

bool has_error(const Exploration& exploration) {
  return std::any_of(exploration.findings.begin(), exploration.findings.end(),
                     [](const Finding& finding) { return finding.diagnostic.is_error(); });
}

class LaunchExplorer {
 public:
  LaunchExplorer(semantics::Context& context, const semantics::Launch& fixed, const Plan& plan,
                 const Settings& settings, int64_t fuel)
      : context_(context),
        given_(fixed),
        launch_(with_requirements(context, fixed, plan)),
        plan_(plan),
        settings_(settings),
        fuel_(fuel) {}

  Exploration run() {
    const bool may_infer = settings_.infers && !plan_.free_values.empty();
    Exploration free = cover(may_infer);
    if (!free.is_complete || has_error(free) || free.preconditions.empty()) return free;
    Exploration any = cover(false);
    const bool is_needed = !any.is_complete || has_error(any);
    return is_needed && !(has_error(any) && hangs_unreported()) ? free : any;
  }

 private:
  // A free start is no natural precondition if the kernel deadlocks from it.
  bool hangs_unreported() const {
    if (settings_.kinds.contains(Kind::Deadlock) || plan_.wait_loops.empty()) return false;
    Settings only_deadlock = settings_;
    only_deadlock.kinds = {};
    only_deadlock.kinds.insert(Kind::Deadlock);
    return check_progress(context_, given_, only_deadlock).verdict() == Verdict::Defect;
  }

  SearchOptions whole_launch(const KernelMachine& machine) const {
    return {.groups = machine.group_count(), .runs_groups_apart = !plan_.groups_interact};
  }

  bool interleaves() const { return plan_.has_visible_steps || !plan_.wait_loops.empty(); }

  bool compares_states() const { return interleaves() || count_work_items(launch_.range) <= kMaxItemsMerged; }

  Exploration cover(bool starts_free) {
    const uint64_t items = plan_.groups_interact ? count_work_items(launch_.range) : count_in_group(launch_.range);
    Exploration result;
    if (interleaves() && items > kItemsWorthSearching) run_one_schedule(starts_free, result);
    if (items > kMaxItemsInterleaved && interleaves())
      result.obstacle.text = "there are too many work-items to try every order of their atomics";
    if (has_error(result)) result.obstacle.text = kStoppedAtError;
    if (!result.obstacle.text.empty()) return result;
    unreal_findings_ = 0;
    result = search_symbolically(starts_free, compares_states());
    if (unreal_findings_ == 0 || has_error(result) || !compares_states()) return result;
    unreal_findings_ = 0;
    return search_symbolically(starts_free, false);
  }

  void run_one_schedule(bool starts_free, Exploration& result) {
    const auto concrete =
        make_concrete(context_, given_, plan_, {.filler = Filler::Ascending, .starts_free = starts_free});
    if (!concrete || has_chosen_arguments()) return;
    ConcreteRun run(context_, *concrete, plan_, {settings_.kinds}, {}, std::min(fuel_, kFuelForOneSchedule));
    run.run_whole_launch(false);
    result.findings = run.take_findings();
    result.needs_lazy_contents = run.machine.needs_lazy_contents;
  }

  bool has_chosen_arguments() const {
    return settings_.infers && std::any_of(launch_.arguments.begin(), launch_.arguments.end(),
                                           [](const auto& lanes) { return lanes.front().is_symbolic; });
  }

  Exploration search_symbolically(bool starts_free, bool guesses) {
    KernelMachine machine(context_, launch_, plan_,
                          {.kinds = settings_.kinds,
                           .compares_clocks = compares_states(),
                           .guesses_comparisons = guesses,
                           .starts_free = starts_free});
    machine.fuel = fuel_;
    Exploration result;
    SearchOptions options = whole_launch(machine);
    options.on_findings = [&](const World& world) {
      for (const Finding& finding : std::exchange(machine.findings, {})) {
        if (has_error(result) || reproduce(machine, world, finding, result)) continue;
        ++unreal_findings_;
        machine.note_obstacle(
            finding.diagnostic.labels.front().place,
            "no inputs were found that show this, nor a proof that none do: " + finding.diagnostic.message);
      }
      machine.wanted.clear();
      return !has_error(result) && unreal_findings_ < (guesses ? 1 : kMaxUnrealFindings);
    };
    SearchResult searched = search(machine, options);
    const bool skips_values = searched.states > 0 || machine.has_merged || plan_.has_unordered_updates;
    if (machine.has_benign_race_on_data && skips_values && !plan_.follows_stored_values)
      machine.note_obstacle({}, kBenignSoFar);

    result.steps = static_cast<uint64_t>(fuel_ - machine.fuel);
    result.is_complete = searched.is_complete && !machine.obstacle;
    result.needs_lazy_contents |= !result.is_complete && machine.may_need_lazy_contents();
    result.obstacle = machine.obstacle.value_or(Label{{}, result.is_complete ? "" : kStoppedAtError});
    result.assumptions = assumptions_about_atomics(plan_);
    result.preconditions = free_start_preconditions(machine);
    result.follows_all_data = searched.states == 0 && !machine.has_merged;
    result.executions = searched.executions;
    result.states = searched.states;
    if (!result.is_complete) return result;
    result.footprints = machine.footprints.footprints(launch_, searched.memory.has_value());
    if (!plan_.has_unordered_updates || count_work_items(launch_.range) == 1)
      result.memory = std::move(searched.memory);
    return result;
  }

  bool reproduce(KernelMachine& machine, const World& world, const Finding& finding, Exploration& result) {
    const std::optional<smt::Model> model = machine.oracle.model_of(world.path, machine.wanted);
    if (!model) return false;
    Goal goal{finding.diagnostic.kind};
    for (const Label& label : finding.diagnostic.labels) goal.lines.push_back(label.place.line);
    for (const Actor& actor : finding.witness.actors) goal.work_items.push_back(actor.work_item);
    const int64_t fuel = 2 * (fuel_ - machine.fuel) + kLeastFuelForRerun;
    int64_t spent = 0;
    for (const Filler filler : kFillers) {
      const auto concrete = make_concrete(context_, given_, plan_, {*model, {}, filler, machine.rules.starts_free});
      if (!concrete) return false;
      ConcreteRun run(context_, *concrete, plan_, {.kinds = settings_.kinds, .compares_clocks = interleaves()}, goal,
                      fuel);
      run.search_schedules(whole_launch(run.machine));
      result.needs_lazy_contents |= run.machine.needs_lazy_contents;
      std::vector<Finding> seen = run.take_findings();
      // A race that is benign on these inputs does not answer a suspicion that it is not on others.
      std::erase_if(seen, [&](const Finding& other) {
        return !other.diagnostic.is_error() &&
               (finding.diagnostic.is_error() ||
                other.diagnostic.labels.front().place != finding.diagnostic.labels.front().place);
      });
      std::move(seen.begin(), seen.end(), std::back_inserter(result.findings));
      spent += fuel - run.machine.fuel;
      if (!seen.empty()) return true;
      if (!concrete->filler || spent > kLeastFuelForRerun) break;
    }
    return false;
  }

  semantics::Context& context_;
  const semantics::Launch& given_;
  const semantics::Launch launch_;
  const Plan& plan_;
  const Settings& settings_;
  const int64_t fuel_;
  int unreal_findings_ = 0;
};

// What holds for the launch under either of two sub-group sizes.
void merge_sizes(Exploration& all, Exploration next) {
  std::move(all.findings.begin(), all.findings.end(), std::back_inserter(next.findings));
  for (Precondition& precondition : all.preconditions) {
    if (std::find(next.preconditions.begin(), next.preconditions.end(), precondition) == next.preconditions.end())
      next.preconditions.push_back(std::move(precondition));
  }
  std::move(all.footprints.begin(), all.footprints.end(), std::back_inserter(next.footprints));
  for (semantics::Footprint& footprint : next.footprints) footprint.sure_read = footprint.sure_write = {};
  next.memory.reset();
  next.follows_all_data &= all.follows_all_data;
  next.executions += all.executions;
  next.states += all.states;
  all = std::move(next);
}

}  // namespace

Exploration explore(semantics::Context& context, const semantics::Launch& launch, const Settings& settings,
                    int64_t fuel) {
  if (!launch.range.is_fixed()) return {.obstacle = {{}, "only a launch of known size can be run"}};
  if (count_work_items(launch.range) > static_cast<uint64_t>(fuel) / 32 ||
      count_in_group(launch.range) > kFirstSubGroup) {
    return {.obstacle = {{}, "there are too many work-items to run them all"}};
  }
  const Plan plan(launch);
  std::optional<Plan> fuller_plan;
  std::optional<Exploration> all;
  for (const semantics::Launch& sized : with_each_sub_group_size(launch, settings, plan.depends_on_sub_group_size)) {
    Exploration next = LaunchExplorer(context, sized, plan, settings, fuel).run();
    if (next.obstacle.text == kBenignSoFar) {
      if (!fuller_plan) fuller_plan.emplace(launch, true);
      Exploration fuller = LaunchExplorer(context, sized, *fuller_plan, settings, fuel).run();
      if (fuller.is_complete || has_error(fuller)) next = std::move(fuller);
    }
    if (all) {
      merge_sizes(*all, std::move(next));
    } else {
      all = std::move(next);
    }
    if (!all->is_complete) break;
  }
  return std::move(*all);
}

}  // namespace clverify::checker
