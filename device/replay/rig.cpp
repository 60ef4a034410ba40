#include "device/replay/rig.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "device/replay/instrument.h"

namespace clverify::device {
namespace {

constexpr uint64_t kMostWorkItems = uint64_t{1} << 22;

// In polls; see runtime/waiting.cl. Each is some tenths of a second, for one slow thread or for the whole device.
constexpr uint32_t kCpuPatience = 1U << 19;
constexpr uint32_t kCpuCrowdPatience = 1U << 20;  // more threads spin no faster on one word
constexpr uint32_t kGpuPatience = 1U << 12;
constexpr uint32_t kGpuCrowdPatience = 1U << 22;

template <class Element>
std::span<std::byte> bytes_of(Element* first, size_t count) {
  return std::as_writable_bytes(std::span(first, count));
}

}  // namespace

Rig::Rig(const Scene& replayed, const Device& target) : scene(replayed), device(target), sites(replayed.kernel()) {
  if (scene.group_size() > device.max_group_size) {
    throw Unavailable(fmt::format("the launch has {} work-items a group, and this device allows {}", scene.group_size(),
                                  device.max_group_size));
  }
  const InstrumentedProgram program = instrument(scene, sites, scene.lay_out({}, Demand()));
  if (program.needs_doubles && !device.has_doubles)
    throw Unavailable("the kernel uses `double`, which this device lacks");
  if (program.local_bytes > device.local_memory_bytes) {
    throw Unavailable(fmt::format("the kernel and its log need {} bytes of local memory, and this device has {}",
                                  program.local_bytes, device.local_memory_bytes));
  }
  kernel_ = std::make_unique<DeviceKernel>(device, program.source, "replay", "-w -cl-std=CL1.2");
}

Plan Rig::plan_for_actors() const {
  Plan plan{};
  const semantics::Triple groups = scene.num_groups();
  std::copy(groups.begin(), groups.end(), plan.num_groups);
  std::copy(scene.launch.global_size.begin(), scene.launch.global_size.end(), plan.global_size);
  std::copy(scene.launch.offset.begin(), scene.launch.offset.end(), plan.offset);
  plan.leader = kNobody;
  plan.watched = scene.watched();
  const std::vector<checker::Actor>& actors = scene.witness.actors;
  for (size_t i = 0; i < 2; ++i) {
    plan.actors[i] = i < actors.size() ? scene.member_for(actors[i].work_item) : Member{0, kNobody};
    plan.hold_at[i] = kNobody;
  }
  std::set<uint64_t> chosen;
  for (const checker::Actor& actor : actors) {
    if (actor.is_resident && chosen.size() < kMaxChosenGroups) chosen.insert(scene.member_for(actor.work_item).group);
  }
  if (chosen.empty()) chosen.insert(0);
  std::copy(chosen.begin(), chosen.end(), plan.chosen_groups);
  plan.groups_to_run = plan.chosen_group_count = static_cast<uint32_t>(chosen.size());
  plan.chosen_groups_start_first = 1;
  plan.patience = device.is_gpu ? kGpuPatience : kCpuPatience;
  plan.crowd_patience = device.is_gpu ? kGpuCrowdPatience : kCpuCrowdPatience;
  return plan;
}

Plan Rig::plan_for_all(uint64_t scale) const {
  Plan plan = plan_for_actors();
  if (scale != 1) {
    plan.num_groups[0] *= scale;
    plan.global_size[0] = plan.num_groups[0] * scene.launch.local_size[0];
  }
  const uint64_t groups = plan.num_groups[0] * plan.num_groups[1] * plan.num_groups[2];
  plan.groups_to_run = static_cast<uint32_t>(std::min(groups, kMostWorkItems / scene.group_size()));
  plan.chosen_groups_start_first = groups > plan.groups_to_run ? 1 : 0;
  return plan;
}

std::vector<Plan> Rig::widening_plans() const {
  const Plan few = plan_for_actors();
  const Plan all = plan_for_all();
  if (!sites.atomics_may_order || all.groups_to_run == few.groups_to_run) return {few};
  return {few, all};
}

// A few groups touch little of a large buffer. Each try shows more of what they need.
Observation Rig::run(Plan plan, Variation variation) const {
  constexpr int kMostTries = 4;
  for (int tries = 0; tries < kMostTries && plan.groups_to_run <= kMaxChosenGroups; ++tries) {
    Observation seen = run_once(plan, scene.lay_out(variation, demand_));
    if (!demand_.add_misses(seen.memory)) return seen;
  }
  return run_once(plan, scene.lay_out(variation, std::nullopt));
}

Observation Rig::run_once(Plan plan, Layout layout) const {
  Observation seen{plan, std::make_unique<Log>(), std::vector<SiteLog>(scene.kernel().instructions.size()),
                   std::vector<Standing>(scene.group_size()), std::move(layout)};
  Layout& memory = seen.memory;
  plan.private_image = memory.private_image;
  const std::span<std::byte> buffers[] = {bytes_of(&plan, 1),
                                          bytes_of(memory.regions.data(), memory.regions.size()),
                                          bytes_of(memory.global_arena.data(), memory.global_arena.size()),
                                          bytes_of(seen.log.get(), 1),
                                          bytes_of(seen.sites.data(), seen.sites.size()),
                                          bytes_of(seen.divergence.data(), seen.divergence.size())};
  // A CPU's thread may take half of all groups at once, and then wait in the first.
  const uint64_t spare_groups = device.is_gpu ? 0 : 3 * (plan.groups_to_run + device.compute_units);
  kernel_->run(plan.groups_to_run + spare_groups, scene.group_size(), buffers);
  return seen;
}

std::string Rig::name_of_site(ir::ValueId site) const {
  const SourceRange& range = scene.kernel()[site].range;
  const std::string_view text = range.text();
  return fmt::format("{}at line {}", text.empty() ? "the code " : fmt::format("`{}` ", text), range.place().line);
}

std::optional<std::string> why_cut_short(const Observation& observation) {
  switch (observation.log->ending) {
    case kStalled:
      return "the launch stalled in a waiting loop on this device, and was stopped";
    case kOutOfFuel:
      return "the launch was still at work when its fuel ran out";
    case kBrokenAssumption:
      return "an assumption of the kernel did not hold on this device";
    default:
      return std::nullopt;
  }
}

}  // namespace clverify::device
