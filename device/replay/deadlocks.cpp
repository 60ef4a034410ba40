// Shows a deadlock: a launch in which, for a long time, work-items spin and nobody gets anywhere.
//
// The device schedules the groups itself. If the launch ends, it runs again with the witness's groups waiting for
// each other between their first and second waiting loops, which closes a cycle of locks. If it ends again, and the
// witness has a group that cannot start, it runs with more groups than the device can hold.
#include <fmt/core.h>

#include <algorithm>

#include "device/replay/experiments.h"

namespace clverify::device {
namespace {

// No GPU holds more on one compute unit.
constexpr uint64_t kMostResidentGroups = 64;
constexpr uint64_t kMostResidentItems = 4096;

// The factor that takes the launch past the device's occupancy.
uint64_t scale_past_occupancy(const Rig& rig) {
  const uint64_t on_one_unit =
      rig.device.is_gpu ? std::min(kMostResidentGroups, kMostResidentItems / rig.scene.group_size() + 1) : 2;
  return rig.device.compute_units * on_one_unit / rig.plan_for_all().groups_to_run + 1;
}

Replay describe_stall(const Rig& rig, const Observation& seen) {
  Replay replay{ReplayOutcome::Reproduced, "the launch stalled: work-items ran out of fuel while nobody made progress"};
  for (ir::ValueId site = 0; site < seen.sites.size(); ++site) {
    const Incident& waiters = seen.sites[site].of_waiters;
    if (waiters.count == 0) continue;
    replay.evidence.push_back(fmt::format("{}{} ran out of fuel in the loop around {}", rig.scene.name_of(waiters.who),
                                          waiters.count == 1 ? "" : fmt::format(" and {} more", waiters.count - 1),
                                          rig.name_of_site(site)));
  }
  const Log& log = *seen.log;
  replay.evidence.push_back(fmt::format(
      "of {} groups, {} had finished, {} were running and {} had not started", seen.plan.groups_to_run,
      log.groups_finished, log.groups_started - log.groups_finished, seen.plan.groups_to_run - log.groups_started));
  return replay;
}

bool needs_absent_group(const Rig& rig) {
  const std::vector<checker::Actor>& actors = rig.scene.witness.actors;
  return std::any_of(actors.begin(), actors.end(), [](const checker::Actor& actor) { return !actor.is_resident; });
}

std::string_view why_hidden(const Rig& rig) {
  if (needs_absent_group(rig))
    return "another start order, and this device started the groups in the order of their ids";
  const std::vector<checker::Actor>& actors = rig.scene.witness.actors;
  if (actors.size() > 1 && actors.front().work_item.group == actors.back().work_item.group) {
    return "lock-step, and this device let the work-items of a group go on independently";
  }
  return "starvation or a closer race, and this device kept every started group running";
}

// A dropped access could itself keep a flag from being set.
bool shows_stall(const Observation& seen) {
  return seen.log->ending == kStalled && seen.log->dropped_accesses == 0 && seen.log->divergent_groups == 0;
}

}  // namespace

Replay replay_deadlock(const Rig& rig) {
  Plan plan = rig.plan_for_all();
  if (plan.chosen_groups_start_first != 0) throw Unavailable("the launch is too large to run in full");
  const Observation natural = rig.run(plan);
  if (shows_stall(natural)) return describe_stall(rig, natural);
  if (natural.log->ending == kStalled) {
    return {ReplayOutcome::NotObserved, "the launch stalled, but only after a stray access or a divergent barrier"};
  }
  if (const std::optional<std::string> reason = why_cut_short(natural)) return {ReplayOutcome::NotObserved, *reason};

  plan.chosen_groups_dawdle = 1;
  if (const Observation seen = rig.run(plan); shows_stall(seen)) {
    Replay replay = describe_stall(rig, seen);
    replay.evidence.emplace_back("the groups of the witness were delayed until each had passed its first waiting loop");
    return replay;
  }
  if (const uint64_t scale = scale_past_occupancy(rig); scale > 1 && needs_absent_group(rig)) {
    const Plan larger = rig.plan_for_all(scale);
    if (const Observation seen = rig.run(larger, {.scale = scale});
        shows_stall(seen) && larger.chosen_groups_start_first == 0) {
      Replay replay = describe_stall(rig, seen);
      replay.evidence.push_back(
          fmt::format("the launch and its buffers were made {} times as large, since this device runs "
                      "all {} groups of the witness together",
                      scale, plan.groups_to_run));
      return replay;
    }
  }
  return {ReplayOutcome::NotObserved, fmt::format("every group finished; the deadlock needs {}", why_hidden(rig))};
}

}  // namespace clverify::device
