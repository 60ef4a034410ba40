#include "checker/explorer/concrete_run.h"

#include <algorithm>

namespace clverify::checker {
namespace {

constexpr int64_t kFuelAfterGoal = 20'000;
constexpr int64_t kFuelAfterOtherError = 1'000'000;
constexpr unsigned kLongBurst = 64;

bool has_line(const Finding& finding, uint32_t line) {
  const std::vector<Label>& labels = finding.diagnostic.labels;
  return std::any_of(labels.begin(), labels.end(), [&](const Label& label) { return label.place.line == line; });
}

Rules made_concrete(Rules rules) {
  rules.is_concrete = true;
  return rules;
}

}  // namespace

ConcreteRun::ConcreteRun(semantics::Context& context, const ConcreteLaunch& concrete, const Plan& plan, Rules rules,
                         Goal goal, int64_t fuel)
    : machine(context, concrete.launch, plan, made_concrete(rules)),
      context_(context),
      concrete_(concrete),
      goal_(std::move(goal)) {
  machine.fuel = fuel;
  for (const semantics::WorkItemId& work_item : goal_.work_items) {
    machine.watched.push_back(
        agent_of(machine.spawner.index_of(work_item.group), machine.spawner.member_of(work_item)));
  }
}

bool ConcreteRun::collect(const World& world) {
  for (Finding& finding : std::exchange(machine.findings, {})) {
    const Kind kind = finding.diagnostic.kind;
    if (kind == Kind::BenignRace && goal_.kind != kind) continue;
    const bool is_goal = kind == goal_.kind && std::all_of(goal_.lines.begin(), goal_.lines.end(),
                                                           [&](uint32_t line) { return has_line(finding, line); });
    if (is_goal || finding.diagnostic.is_error()) machine.limit_fuel(is_goal ? kFuelAfterGoal : kFuelAfterOtherError);
    finding.witness.schedule = describe_schedule(machine, concrete_.launch.memory, *world.trail);
    for (size_t i = 0; i < finding.witness.actors.size(); ++i) {
      const Actor& actor = finding.witness.actors[i];
      const std::string action = !actor.object.empty()   ? (actor.writes ? "writes `" : "reads `") + actor.object + "`"
                                 : actor.place.line == 0 ? "finishes"
                                                         : "comes here";
      finding.witness.schedule.push_back({actor.name, actor.place, action});
    }
    findings_.push_back(std::move(finding));
  }
  return true;
}

Schedule::End ConcreteRun::run_together(const std::function<void(World&)>& start, unsigned burst) {
  Schedule schedule(machine, machine.first_world(), burst, [this](const World& world) { return collect(world); });
  start(schedule.world);
  const Schedule::End end = schedule.run();
  const auto& groups = schedule.world.processes.groups;
  const bool any_waits = std::any_of(groups.begin(), groups.end(), [](const CopyOnWrite<semantics::Group>& group) {
    return std::any_of(group->members.begin(), group->members.end(),
                       [](const auto& member) { return member->state == semantics::Member::State::Waiting; });
  });
  return end == Schedule::End::Blocked && !any_waits ? Schedule::End::Finished : end;
}

void ConcreteRun::run_whole_launch(bool is_reversed) {
  Schedule schedule(machine, machine.first_world(), kLongBurst, [this](const World& world) { return collect(world); });
  const uint64_t count = machine.group_count();
  for (uint64_t index = 0; index < count; ++index) {
    const auto slot = static_cast<uint32_t>(schedule.world.processes.groups.size());
    machine.start_group(schedule.world, is_reversed ? count - 1 - index : index);
    if (schedule.run(slot) == Schedule::End::Stopped || !machine.can_hold_more(schedule.world)) return;
  }
  schedule.run();
}

void ConcreteRun::search_schedules(SearchOptions options) {
  options.on_findings = [this](const World& world) { return collect(world); };
  search(machine, options);
}

std::vector<Finding> ConcreteRun::take_findings() {
  std::set<std::string> raced;
  for (const Finding& finding : findings_) {
    if (finding.diagnostic.kind == Kind::DataRace) raced.insert(finding.witness.actors.front().object);
  }
  std::erase_if(findings_, [&](const Finding& finding) {
    const Diagnostic& diagnostic = finding.diagnostic;
    if (diagnostic.kind == Kind::BenignRace) return raced.contains(finding.witness.actors.front().object);
    // What is read too early is also unset, but that is the race's doing.
    return diagnostic.kind == Kind::Uninitialized &&
           std::any_of(raced.begin(), raced.end(), [&](const std::string& name) {
             return diagnostic.message.find('`' + name + '`') != std::string::npos;
           });
  });
  for (Finding& finding : findings_) attach_launch(context_, concrete_, machine, finding);
  return std::exchange(findings_, {});
}

}  // namespace clverify::checker
