#include "device/replay/replay.h"

#include <fmt/core.h>

#include "device/replay/experiments.h"

namespace clverify::device {
namespace {

using Experiment = Replay (*)(const Rig&);

template <Kind kind>
Replay replay_fault_of(const Rig& rig) {
  return replay_fault(rig, kind);
}

Experiment experiment_for(Kind kind) {
  switch (kind) {
    case Kind::DataRace:
    case Kind::BenignRace:
      return replay_race;
    case Kind::BarrierDivergence:
      return replay_divergence;
    case Kind::Deadlock:
      return replay_deadlock;
    case Kind::OutOfBounds:
      return replay_fault_of<Kind::OutOfBounds>;
    case Kind::DivisionByZero:
      return replay_fault_of<Kind::DivisionByZero>;
    case Kind::Assertion:
      return replay_fault_of<Kind::Assertion>;
    default:
      throw Unavailable(fmt::format("a device has no way to show a finding of kind `{}`", clverify::name_of(kind)));
  }
}

}  // namespace

std::string_view name_of(ReplayOutcome outcome) {
  constexpr std::string_view kNames[] = {"reproduced", "not-observed", "unavailable"};
  return kNames[static_cast<size_t>(outcome)];
}

Replay replay(Kind kind, const checker::Witness& witness, const std::optional<std::string>& wanted_device) {
  std::string device_name;
  try {
    const std::vector<Device> devices = list_devices();
    const Device& device = choose_device(devices, wanted_device);
    device_name = device.name;
    if (!witness.launch) throw Unavailable("the fault is not inside a kernel, so there is nothing to run");
    if (witness.launch->is_spawned()) throw Unavailable("a .cvl program does not run on a device");
    const Experiment experiment = experiment_for(kind);
    const Scene scene(witness);
    const Rig rig(scene, device);
    Replay result = experiment(rig);
    if (rig.sites.uses_sub_groups) {
      result.evidence.push_back(fmt::format("sub-groups of {} were emulated", scene.sub_group_size()));
    }
    result.device = device_name;
    return result;
  } catch (const Unavailable& reason) {
    return {.outcome = ReplayOutcome::Unavailable, .summary = reason.what(), .device = device_name};
  }
}

}  // namespace clverify::device
