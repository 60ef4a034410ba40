// Groups run a few at a time until some are stuck. That is a deadlock if the model promises no others. If it does, they
// are added one by one, each running until it is stuck too, and at the end all are polled again.
//
// Two things keep this small. Of a stuck group, only the spinners are kept: the rest cannot move before those do. And
// if a kernel never asks for its group's id, a group that gets stuck without changing anything stands for all the later
// ones, which are counted instead of spawned.
#include "checker/explorer/deadlock_hunt.h"

#include <algorithm>
#include <set>

namespace clverify::checker {
namespace {

constexpr uint64_t kMaxItemsKeptWhole = 16384;

// Members that have finished are all alike. Those that wait cannot move while a spinner keeps them waiting.
void keep_only_spinners(World& world, uint32_t slot, bool forgets_waiting) {
  using enum semantics::Member::State;
  const CopyOnWrite<semantics::Member> absent;
  const CopyOnWrite<semantics::Member> finished({.state = Finished});
  for (CopyOnWrite<semantics::Member>& member : world.processes.edit_group(slot).members) {
    if (member->state == Finished) member = finished;
    if (member->state == Waiting && forgets_waiting) member = absent;
  }
}

class Hunter {
 public:
  Hunter(KernelMachine& machine, World start, const Fairness& fairness, Hunt& hunt)
      : machine_(machine),
        fairness_(fairness),
        hunt_(hunt),
        schedule_(machine, std::move(start), hunt.together == 1 ? 64 : 1),
        world_(schedule_.world) {}

  std::optional<Deadlock> run() {
    for (;;) {
      if (world_.live_groups != 0 && missing_groups() == 0) {
        const Schedule::End end = schedule_.run();
        if (end == Schedule::End::Spinning && missing_groups() == 0) return checked(schedule_.deadlock());
        if (counted_ != 0 || end == Schedule::End::Blocked || end == Schedule::End::Stopped) return std::nullopt;
      }
      const bool has_tried_enough = world_.live_groups == 0 && world_.started_groups >= hunt_.max_groups;
      if (unstarted() == 0 || has_tried_enough || !admit(world_.live_groups == 0 ? hunt_.together : 1))
        return std::nullopt;
    }
  }

 private:
  uint64_t unstarted() const { return fairness_.group_count - world_.started_groups - counted_; }

  // How many more the model promises to run.
  uint64_t missing_groups() const {
    if (fairness_.model == Progress::Fair) return unstarted();
    return std::min(unstarted(),
                    fairness_.resident_groups - std::min(fairness_.resident_groups, world_.live_groups + counted_));
  }

  uint64_t next_group() const {
    const uint64_t started = world_.started_groups;
    const uint64_t last = fairness_.group_count - 1;
    if (hunt_.order == Hunt::Order::FromBothEnds) return started % 2 == 0 ? started / 2 : last - started / 2;
    return hunt_.order == Hunt::Order::Ascending ? started : last - started;
  }

  void compact_last_group() {
    keep_only_spinners(world_, static_cast<uint32_t>(world_.processes.groups.size() - 1),
                       !machine_.plan.has_sub_group_sync);
  }

  bool admit(uint64_t count) {
    const auto slot = static_cast<uint32_t>(world_.processes.groups.size());
    const Digest memory_before = machine_.memory_fingerprint(world_);
    count = std::min(count, unstarted());
    const bool are_many = count * machine_.spawner.group_size() > kMaxItemsKeptWhole;
    for (; count > 0; --count) {
      const uint64_t live = world_.live_groups;
      machine_.start_group(world_, next_group());
      if (!schedule_.settle()) return false;
      if (are_many && world_.live_groups > live) compact_last_group();
    }
    const size_t first_event = world_.trail->size();
    const Schedule::End end = schedule_.run(slot);
    if (end != Schedule::End::Spinning) return end == Schedule::End::Finished;
    if (missing_groups() == 0) return true;

    machine_.fuel += std::exchange(hunt_.fuel_to_finish, 0);
    if (world_.live_groups * machine_.spawner.group_size() > kMaxItemsKeptWhole) compact_last_group();
    const bool stands_for_all = !machine_.plan.depends_on_group_id &&
                                semantics::Grid::of(machine_.launch.range).is_uniform &&
                                world_.processes.groups.size() == slot + 1 &&
                                machine_.memory_fingerprint(world_) == memory_before && is_quiet(first_event);
    if (stands_for_all) {
      counted_ = missing_groups();
      counted_at_ = first_event;
    }
    return true;
  }

  // Whether no step since that one has changed global memory.
  bool is_quiet(size_t first_event) const {
    return std::none_of(
        world_.trail->begin() + static_cast<ptrdiff_t>(first_event), world_.trail->end(),
        [](const Event& event) { return event.changes_memory() && event.named_by == event.location.object; });
  }

  std::optional<Deadlock> checked(Deadlock deadlock) const {
    if (counted_ != 0 && !is_quiet(counted_at_)) return std::nullopt;
    // A group whose spinners got through would have gone on with the members that were forgotten.
    std::set<uint32_t> spinning;
    for (const semantics::ProcessId id : deadlock.spinners) spinning.insert(id.slot);
    if (spinning.size() != world_.live_groups) return std::nullopt;
    deadlock.unstarted_groups = unstarted();
    return deadlock;
  }

  KernelMachine& machine_;
  const Fairness& fairness_;
  Hunt& hunt_;
  Schedule schedule_;
  World& world_;
  uint64_t counted_ = 0;
  size_t counted_at_ = 0;  // in the trail
};

}  // namespace

std::optional<Deadlock> hunt_deadlock(KernelMachine& machine, World start, const Fairness& fairness, Hunt& hunt) {
  return Hunter(machine, std::move(start), fairness, hunt).run();
}

}  // namespace clverify::checker
