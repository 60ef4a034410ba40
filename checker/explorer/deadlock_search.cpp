// Cheap ways come first: single schedules on simple inputs, then every schedule and input of the first few groups, and
// last every schedule of the whole launch, which alone is a proof. Work-items may run independently or, under `device`
// and `spec`, in lock-step at any sub-group size, so each way is tried in each of those manners.
#include "checker/explorer/deadlock_search.h"

#include "checker/explorer/deadlock_hunt.h"
#include "checker/explorer/deadlock_report.h"
#include "checker/explorer/free_start.h"
#include "checker/explorer/witnesses.h"

namespace clverify::checker {
namespace {

constexpr int64_t kFuelForHunt = 2'000'000;
constexpr int64_t kFuelToFinishHunt = 600'000'000;
constexpr int64_t kFuelForFewGroups = 3'000'000;
constexpr int64_t kFuelForProof = 150'000'000;
constexpr uint64_t kMaxItemsInProof = 4096;
constexpr uint64_t kMaxItemsTogether = 8192;
constexpr uint64_t kMaxItemsInRing = 1 << 22;
constexpr int64_t kFuelForItemInRing = 300;
constexpr uint64_t kFewItems = 8;

// A launch with its sub-group size, and whether that runs in lock-step.
struct Manner {
  semantics::Launch launch;
  bool is_lock_step = false;
};

class DeadlockSearch {
 public:
  DeadlockSearch(semantics::Context& context, const semantics::Launch& fixed, const Settings& settings)
      : context_(context),
        settings_(settings),
        plan_(fixed),
        group_size_(count_in_group(fixed.range)),
        fairness_{settings.progress, settings.resident_groups.value_or(1), count_groups(fixed.range)},
        starts_free_(settings.infers && !plan_.free_values.empty()) {
    for (semantics::Launch& sized : with_each_sub_group_size(fixed, settings, plan_.depends_on_sub_group_size))
      manners_.push_back({std::move(sized)});
    if (group_size_ == 1 || (settings.progress != Progress::Device && settings.progress != Progress::Spec)) return;
    for (semantics::Launch& sized : with_each_sub_group_size(fixed, settings, true))
      manners_.push_back({std::move(sized), true});
  }

  DeadlockVerdict run(Thoroughness thoroughness) {
    const bool is_small = fairness_.group_count <= kFewItems / group_size_;
    if (!is_small) hunt_quickly();
    for (uint64_t groups = 2; groups <= 3 && plan_.groups_interact && !is_small && groups <= fairness_.group_count;
         ++groups) {
      for_each_manner([&](const Manner& manner) { search_groups(manner, groups, kFuelForFewGroups); });
    }
    if (!verdict_.deadlock) prove(thoroughness == Thoroughness::Proof ? kFuelForProof : kFuelForFewGroups);
    if (is_small && !verdict_.is_proved) hunt_quickly();
    if (thoroughness == Thoroughness::Proof) hunt_for_ring();
    return std::move(verdict_);
  }

 private:
  static uint64_t count_groups(semantics::NdRange range) {
    range.global_size = range.num_groups;
    return count_work_items(range);
  }

  // Lock-step changes nothing while only one work-item of each group takes visible steps.
  void for_each_manner(const std::function<void(const Manner&)>& action) {
    for (const Manner& manner : manners_) {
      if (!verdict_.deadlock && (!manner.is_lock_step || has_contention_in_group_)) action(manner);
    }
  }

  static Rules rules_for(const Manner& manner, bool is_concrete) {
    return {.kinds = {}, .is_concrete = is_concrete, .checks_safety = false, .is_lock_step = manner.is_lock_step};
  }

  std::vector<Hunt> quick_hunts(const Manner& manner) const {
    std::vector<Hunt> hunts{{.max_groups = manner.is_lock_step ? 2 : UINT64_MAX}};
    if (fairness_.group_count == 1 || manner.is_lock_step) return hunts;
    const bool may_start_anywhere = settings_.progress != Progress::Hsa && settings_.progress != Progress::Lobe;
    if (may_start_anywhere) hunts.push_back({.order = Hunt::Order::Descending, .max_groups = 4});
    if (!plan_.groups_interact) return hunts;
    const uint64_t many = std::max<uint64_t>(kMaxItemsTogether / group_size_, 3);
    hunts.push_back({.together = 2, .max_groups = 16});
    if (may_start_anywhere) hunts.push_back({.together = 2, .order = Hunt::Order::FromBothEnds, .max_groups = 4});
    hunts.push_back({.together = many, .max_groups = many});
    return hunts;
  }

  void hunt(const Manner& manner, const std::vector<Hunt>& hunts, int64_t fuel) {
    for (const Filler filler : {Filler::Zeroes, Filler::Scattered}) {
      const auto concrete =
          make_concrete(context_, manner.launch, plan_, {.filler = filler, .starts_free = starts_free_});
      verdict_.is_senseless |= !concrete && filler == Filler::Zeroes;
      if (!concrete) return;
      for (const Hunt& next : hunts) {
        for (const Rules::Choices choices : {Rules::Choices::First, Rules::Choices::Last}) {
          if (verdict_.deadlock || (choices == Rules::Choices::Last && !manner.is_lock_step)) break;
          Rules rules = rules_for(manner, true);
          rules.choices = choices;
          KernelMachine machine(context_, concrete->launch, plan_, rules);
          machine.fuel = fuel + static_cast<int64_t>(manner.is_lock_step ? 100 * group_size_ * group_size_ : 0);
          finish_hunt(*concrete, machine, machine.first_world(), next);
        }
      }
      if (verdict_.deadlock || !concrete->filler || !plan_.depends_on_data(starts_free_)) return;
    }
  }

  void hunt_quickly() {
    for_each_manner([&](const Manner& manner) { hunt(manner, quick_hunts(manner), kFuelForHunt); });
  }

  // Groups that each take two locks of their own choosing can form a ring that needs them all.
  void hunt_for_ring() {
    const uint64_t groups = fairness_.group_count;
    if (verdict_.deadlock || verdict_.is_proved || plan_.wait_loops.size() < 2 || !plan_.depends_on_group_id ||
        groups > kMaxItemsInRing / group_size_)
      return;
    hunt(manners_.front(), {{.together = groups}},
         kFuelForHunt + kFuelForItemInRing * static_cast<int64_t>(groups * group_size_));
  }

  void finish_hunt(const ConcreteLaunch& concrete, KernelMachine& machine, World start, Hunt hunt) {
    hunt.fuel_to_finish = fuel_to_finish_;
    const Fairness fairness = plan_.groups_interact ? fairness_ : Fairness{Progress::Obe, 1, fairness_.group_count};
    report(concrete, machine, hunt_deadlock(machine, std::move(start), fairness, hunt));
    fuel_to_finish_ = hunt.fuel_to_finish;
  }

  void report(const ConcreteLaunch& concrete, const KernelMachine& machine, const std::optional<Deadlock>& deadlock) {
    has_contention_in_group_ |= machine.has_contention_in_group;
    verdict_.is_senseless |= machine.has_strayed;
    if (!deadlock) return;
    verdict_.deadlock = describe_deadlock(machine, *deadlock, settings_);
    attach_launch(context_, concrete, machine, *verdict_.deadlock);
  }

  // If the model promises more groups than are run, they are added afterwards.
  bool needs_more_than(uint64_t groups) const {
    return plan_.groups_interact && groups < fairness_.group_count &&
           (fairness_.model == Progress::Fair || fairness_.resident_groups > 1);
  }

  SearchOptions options_for(uint64_t groups) const {
    SearchOptions options{.groups = groups, .runs_groups_apart = !plan_.groups_interact, .fairness = fairness_};
    if (!plan_.groups_interact || needs_more_than(groups)) options.fairness = {Progress::Obe, 1, fairness_.group_count};
    return options;
  }

  struct Searched {
    bool is_proved = false;
    Label obstacle;
    std::vector<Precondition> preconditions;
  };

  Searched search_groups(const Manner& manner, uint64_t groups, int64_t fuel, bool may_report = true) {
    const semantics::Launch launch = with_requirements(context_, manner.launch, plan_);
    Rules rules = rules_for(manner, false);
    rules.starts_free = starts_free_ && may_report;
    if (fuel < kFuelForProof) rules.max_values = 2;
    KernelMachine machine(context_, launch, plan_, rules);
    machine.fuel = fuel;
    const SearchResult result = search(machine, options_for(groups));
    has_contention_in_group_ |= machine.has_contention_in_group;
    if (result.deadlock) {
      machine.note_obstacle({}, "some run may spin for ever, but no inputs were found that show it");
      const auto model = may_report ? machine.oracle.model_of(result.deadlock->world.path, {}) : std::nullopt;
      if (model) reproduce(manner, groups, *model, 2 * fuel);
    }
    return {result.is_complete, machine.obstacle.value_or(Label{}), free_start_preconditions(machine)};
  }

  void reproduce(const Manner& manner, uint64_t groups, const smt::Model& model, int64_t fuel) {
    for (const Filler filler : kFillers) {
      const auto concrete = make_concrete(context_, manner.launch, plan_, {model, {}, filler, starts_free_});
      if (!concrete) return;
      Rules rules = rules_for(manner, true);
      KernelMachine machine(context_, concrete->launch, plan_, rules);
      machine.fuel = fuel;
      std::optional<Deadlock> deadlock = search(machine, options_for(groups)).deadlock;
      if (deadlock && needs_more_than(groups))
        return finish_hunt(*concrete, machine, std::move(deadlock->world), {.max_groups = 0});
      report(*concrete, machine, deadlock);
      if (deadlock || !concrete->filler || machine.fuel <= 0) return;
    }
  }

  void prove(int64_t fuel) {
    const bool are_groups_alike = !plan_.groups_interact && !plan_.depends_on_group_id &&
                                  semantics::Grid::of(manners_.front().launch.range).is_uniform;
    const uint64_t groups = are_groups_alike ? 1 : fairness_.group_count;
    if (plan_.groups_interact && groups > kMaxItemsInProof / group_size_) {
      verdict_.obstacle.text = "there are too many work-items to try every schedule";
      return;
    }
    verdict_.is_proved = true;
    for_each_manner([&](const Manner& manner) {
      if (!verdict_.is_proved) return;
      Searched searched = search_groups(manner, groups, fuel);
      verdict_.is_proved = searched.is_proved;
      verdict_.obstacle = std::move(searched.obstacle);
      const bool wants_condition =
          searched.is_proved && fuel == kFuelForProof && searched.preconditions.size() > verdict_.preconditions.size();
      if (wants_condition && !search_groups(manner, groups, fuel, false).is_proved)
        verdict_.preconditions = std::move(searched.preconditions);
    });
    verdict_.assumptions = assumptions_about_atomics(plan_);
  }

  semantics::Context& context_;
  const Settings& settings_;
  const Plan plan_;
  const uint64_t group_size_;
  const Fairness fairness_;
  const bool starts_free_;
  std::vector<Manner> manners_;
  bool has_contention_in_group_ = false;
  int64_t fuel_to_finish_ = kFuelToFinishHunt;
  DeadlockVerdict verdict_;
};

// Collectives and copies make a team wait as a barrier does, even where nothing needs their results.
ir::Function with_barriers_at_meetings(ir::Function kernel) {
  for (ir::Block& block : kernel.blocks) {
    for (size_t position = 0; position < block.instructions.size(); ++position) {
      ir::Instruction barrier = kernel[block.instructions[position]];
      if (!is_meeting(barrier.op) || barrier.op == ir::Op::Barrier) continue;
      barrier.op = ir::Op::Barrier;
      barrier.type = ir::Scalar::Void;
      barrier.operands.clear();
      block.instructions.insert(block.instructions.begin() + static_cast<ptrdiff_t>(position++),
                                static_cast<ir::ValueId>(kernel.instructions.size()));
      kernel.instructions.push_back(std::move(barrier));
    }
  }
  return kernel;
}

}  // namespace

semantics::Launch keep_only_waiting(const semantics::Launch& launch) {
  const ir::Function kernel = with_barriers_at_meetings(*launch.kernel);
  const Dependence dependence(kernel, &launch);
  std::vector<ir::ValueId> seeds;
  for (const WaitLoop& loop : find_wait_loops(dependence))
    seeds.insert(seeds.end(), loop.exits.begin(), loop.exits.end());
  std::copy_if(dependence.all.begin(), dependence.all.end(), std::back_inserter(seeds),
               [&](ir::ValueId id) { return kernel[id].op == ir::Op::Barrier || kernel[id].op == ir::Op::Assume; });
  semantics::Launch remnant = launch;
  remnant.kernel = std::make_shared<const ir::Function>(
      keep_only(*launch.module, dependence, dependence.slice(seeds, {.ghosts_read_launch = true})));
  return remnant;
}

DeadlockVerdict search_for_deadlock(semantics::Context& context, const semantics::Launch& fixed,
                                    const Settings& settings, Thoroughness thoroughness) {
  if (count_in_group(fixed.range) > kFirstSubGroup) return {.obstacle = {{}, "the work-groups are too large to run"}};
  return DeadlockSearch(context, fixed, settings).run(thoroughness);
}

}  // namespace clverify::checker
