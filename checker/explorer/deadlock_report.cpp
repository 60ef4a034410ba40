#include "checker/explorer/deadlock_report.h"

#include <fmt/core.h>

#include <algorithm>

#include "checker/explorer/race_report.h"
#include "checker/explorer/witnesses.h"

namespace clverify::checker {
namespace {

constexpr size_t kMaxWaitersShown = 4;
constexpr size_t kMaxWaitersExamined = 64;
constexpr size_t kMaxStepsNoted = 8;

// In the order in which they explain best.
enum class Why : uint8_t {
  OwnLock,
  NeverReleased,
  Cycle,
  HolderAtBarrier,
  LockStep,
  Livelock,
  Starved,
  NotResident,
  NobodyWrites
};

struct Waiter {
  semantics::ProcessId id;
  const Event* poll = nullptr;   // none if it spins on plain memory
  const Event* taken = nullptr;  // the step by which the holder got the lock
  Why why = Why::NobodyWrites;
};

bool is_same_word(const Event& a, const Event& b) {
  return a.location.object == b.location.object && a.location.offset == b.location.offset &&
         (a.named_by == a.location.object || a.work_item.group == b.work_item.group);
}

bool is_exchange(const Event& event) {
  const auto op = event.instruction->as<ir::AtomicOp>();
  return event.instruction->op == ir::Op::Atomic &&
         (op == ir::AtomicOp::Exchange || op == ir::AtomicOp::CompareExchange);
}

class DeadlockExplainer {
 public:
  DeadlockExplainer(const KernelMachine& machine, const Deadlock& deadlock, const Settings& settings)
      : machine_(machine),
        deadlock_(deadlock),
        settings_(settings),
        processes_(deadlock.world.processes),
        trail_(*deadlock.world.trail),
        round_(trail_.subspan(deadlock.repeats_from)) {}

  Finding explain() {
    std::vector<Waiter> waiters;
    for (size_t i = 0; i < deadlock_.spinners.size() && i < kMaxWaitersExamined; ++i)
      waiters.push_back(examine(deadlock_.spinners[i]));
    std::stable_sort(waiters.begin(), waiters.end(), [](const Waiter& a, const Waiter& b) { return a.why < b.why; });
    const Waiter first = waiters.front();
    finding_.diagnostic.message = headline(first);
    for (const Waiter& waiter : waiters) {
      const bool adds_nothing = &waiter != &waiters.front() && waiter.why != Why::Cycle && waiter.why != Why::Livelock;
      if (finding_.witness.actors.size() < kMaxWaitersShown && !adds_nothing) add_waiter(waiter);
    }
    link_waiters(waiters);
    add_blocker(first);
    std::vector<Note>& notes = finding_.diagnostic.notes;
    notes.push_back({"why", reason(first)});
    add_schedule(finding_, machine_, machine_.launch.memory, deadlock_);
    notes.push_back({"help", std::string(cure(first.why))});
    return std::move(finding_);
  }

 private:
  std::string name(semantics::ProcessId id) const {
    return machine_.name_of(processes_[id].process.work_item, id.member);
  }
  std::string name(const Event& event) const { return machine_.name_of(event.work_item, event.process.member); }

  std::string word(const Waiter& waiter) const {
    const bool is_named = waiter.poll != nullptr && waiter.poll->action.empty();
    return is_named ? "`" + name_of_word(machine_.launch.memory, *waiter.poll) + "`" : "shared memory";
  }

  // The process that took this step, unless it has finished.
  const semantics::Member* survivor(const Event& event) const {
    const auto& groups = processes_.groups;
    const semantics::ProcessId id = event.process;
    if (id.slot >= groups.size() || !groups[id.slot]->is_live() || groups[id.slot]->id != event.work_item.group)
      return nullptr;
    return processes_[id].state == semantics::Member::State::Finished ? nullptr : &processes_[id];
  }

  std::optional<semantics::ProcessId> held_beside(semantics::ProcessId id) const {
    const semantics::Team team = processes_.groups[id.slot]->sub_group_of(id.member, machine_.sub_group_size);
    for (uint32_t member = team.begin; member < team.end; ++member) {
      if (is_held({id.slot, member})) return semantics::ProcessId{id.slot, member};
    }
    return std::nullopt;
  }

  bool is_held(semantics::ProcessId id) const {
    return processes_[id].state == semantics::Member::State::Held && !is_spinner(id);
  }

  bool is_spinner(semantics::ProcessId id) const {
    return std::binary_search(deadlock_.spinners.begin(), deadlock_.spinners.end(), id) ||
           std::any_of(round_.begin(), round_.end(), [&](const Event& event) { return event.process == id; });
  }

  Waiter examine(semantics::ProcessId id) const {
    Waiter waiter{id};
    const auto poll =
        std::find_if(round_.rbegin(), round_.rend(), [&](const Event& event) { return event.process == id; });
    if (poll != round_.rend()) {
      waiter.poll = &*poll;
      const auto change = std::find_if(trail_.rbegin(), trail_.rend(), [&](const Event& event) {
        return event.changes_memory() && is_same_word(event, *poll);
      });
      const bool is_lock = change != trail_.rend() && is_exchange(*change) &&
                           (is_exchange(*poll) || change->instruction->call_site == poll->instruction->call_site);
      if (is_lock) waiter.taken = &*change;
    }
    waiter.why = cause_of(waiter);
    return waiter;
  }

  Why cause_of(const Waiter& waiter) const {
    if (std::any_of(round_.begin(), round_.end(), [](const Event& event) { return event.changes_memory(); })) {
      return held_beside(waiter.id) ? Why::LockStep : Why::Livelock;
    }
    if (waiter.taken != nullptr) {
      const semantics::Member* holder = survivor(*waiter.taken);
      if (holder == nullptr) return Why::NeverReleased;
      if (waiter.taken->process == waiter.id) return Why::OwnLock;
      if (is_spinner(waiter.taken->process)) return Why::Cycle;
      if (holder->state == semantics::Member::State::Waiting) return Why::HolderAtBarrier;
      return held_beside(waiter.taken->process) ? Why::LockStep : Why::Starved;
    }
    if (held_beside(waiter.id)) return Why::LockStep;
    const std::vector<semantics::ProcessId> paused = Machine::paused(deadlock_.world);
    const auto is_starved = [&](semantics::ProcessId id) { return !has_spinner(id.slot); };
    const bool is_local = waiter.poll != nullptr && waiter.poll->named_by != waiter.poll->location.object;
    if (is_local) return Why::NobodyWrites;
    if (std::any_of(paused.begin(), paused.end(), is_starved)) {
      const bool only_unstarted_starve = settings_.progress == Progress::Obe || settings_.progress == Progress::Device;
      return only_unstarted_starve ? Why::NotResident : Why::Starved;
    }
    return deadlock_.unstarted_groups != 0 ? Why::NotResident : Why::NobodyWrites;
  }

  std::string headline(const Waiter& waiter) const {
    constexpr std::string_view kEndings[] = {", which it holds itself",
                                             ", which is never released",
                                             ", whose holder waits in its turn",
                                             ", whose holder waits at a barrier",
                                             ", while in lock-step it holds up the work-item that would change it",
                                             ", and its retries and others' keep undoing each other",
                                             ", while the work-group that would change it is not sure to run",
                                             ", which only a work-group that has not started could change",
                                             ", which nobody will change"};
    return fmt::format("{} spins for ever on {}{}", name(waiter.id), word(waiter),
                       kEndings[static_cast<size_t>(waiter.why)]);
  }

  std::string reason(const Waiter& waiter) const {
    const std::string_view model = name_of(settings_.progress);
    const std::string holder = waiter.taken != nullptr ? name(*waiter.taken) : "";
    switch (waiter.why) {
      case Why::OwnLock:
        return "it takes the same lock twice";
      case Why::NeverReleased:
        return holder + " has finished with the lock held";
      case Why::Cycle:
        return fmt::format("{} holds it, and spins too, so no scheduler can help", holder);
      case Why::HolderAtBarrier:
        return holder + " holds it at a barrier, which cannot end before the spinners come";
      case Why::LockStep:
        return fmt::format(
            "under `--progress {}`, a sub-group of {} may run in lock-step: work-items that leave a loop or skip a "
            "branch wait for the rest",
            model, machine_.sub_group_size);
      case Why::Livelock:
        return "everyone keeps running, but in this order nobody ever gets through";
      case Why::Starved:
        return fmt::format("under `--progress {}`, {} may never be scheduled again", model,
                           holder.empty() ? "the other work-group" : holder + ", which holds it,");
      case Why::NotResident:
        return fmt::format(
            "under `--progress {}`, as few as {} of the {} work-groups may fit on the device, and the others start "
            "only when those end",
            model, settings_.resident_groups.value_or(1), machine_.group_count());
      case Why::NobodyWrites:
        break;
    }
    return "every other work-item that could write it has finished or waits too";
  }

  static std::string_view cure(Why why) {
    constexpr std::string_view kCures[] = {
        "take the lock only once, and treat two equal lock addresses as a case of their own",
        "release the lock on every path, early returns included",
        "take locks in one order everywhere, such as the lowest address first",
        "release the lock before the barrier",
        "do the work and the release inside the retry loop, or let one work-item of each group wait",
        "make one side win, with a ticket or a fixed priority",
        "wait only for work-groups that this model keeps running, or use atomics that never wait",
        "split the kernel into two launches here, number the work by an atomic ticket, or promise the groups room with "
        "`--resident-groups`",
        "check the value that it starts with, and that every path which should change it does"};
    return kCures[static_cast<size_t>(why)];
  }

  void add_label(const ir::Instruction& instruction, std::string text) {
    finding_.diagnostic.labels.push_back({instruction.range.place(), std::move(text)});
    label_calls(finding_.diagnostic, machine_.plan.kernel, instruction);
  }

  // Where a process that has no visible step to show goes round.
  const ir::Instruction& plain_poll(semantics::ProcessId id) const {
    const Plan& plan = machine_.plan;
    const ir::Instruction& next = semantics::next_instruction(processes_[id].process);
    for (const WaitLoop& loop : plan.wait_loops) {
      if (loop.loop != ir::kNone && plan.dependence.flow.contains(loop.loop, next.block))
        return plan.kernel[loop.polls.front()];
    }
    return next;
  }

  void add_waiter(const Waiter& waiter) {
    const ir::Instruction& spin = waiter.poll != nullptr ? *waiter.poll->instruction : plain_poll(waiter.id);
    Actor actor = describe_actor(*machine_.launch.module, processes_[waiter.id].process,
                                 machine_.launch.range.dimensions.value_or(3));
    actor.place = spin.range.place();
    actor.waiting = "spins on " + word(waiter);
    if (waiter.poll != nullptr && waiter.poll->action.empty()) {
      actor.object = machine_.launch.memory[waiter.poll->named_by].name;
      actor.offset = waiter.poll->location.offset;
      actor.size = ir::size_of(type_accessed(machine_.plan.kernel, spin));
    }
    const std::string action =
        waiter.poll != nullptr ? describe_event(machine_.launch.memory, *waiter.poll) : "reads the same value";
    add_label(spin, fmt::format("{} {} again and again", actor.name, action));
    finding_.witness.actors.push_back(std::move(actor));
    if (waiter.taken == nullptr || waiter.why == Why::Livelock) return;
    add_label(*waiter.taken->instruction, fmt::format("{} took {} here", name(*waiter.taken), word(waiter)));
  }

  // Each spinner that is shown waits for the holder of its lock, if that one is shown too.
  void link_waiters(const std::vector<Waiter>& waiters) {
    std::vector<Actor>& actors = finding_.witness.actors;
    const auto actor_for = [&](const semantics::WorkItemId& work_item) {
      return std::find_if(actors.begin(), actors.end(),
                          [&](const Actor& actor) { return actor.work_item == work_item; });
    };
    for (const Waiter& waiter : waiters) {
      if (waiter.taken == nullptr) continue;
      const auto spinner = actor_for(processes_[waiter.id].process.work_item);
      const auto holder = actor_for(waiter.taken->work_item);
      if (spinner != actors.end() && holder != actors.end()) spinner->waits_for = holder - actors.begin();
    }
  }

  // Whoever would have to move first, and does not spin.
  void add_blocker(const Waiter& waiter) {
    std::vector<Actor>& actors = finding_.witness.actors;
    const size_t spinners = actors.size();
    if (waiter.why == Why::LockStep) {
      add_held(waiter);
    } else if (waiter.why == Why::NotResident || (waiter.why == Why::Starved && waiter.taken == nullptr)) {
      const semantics::WorkItemId absent{machine_.spawner.id_of(idle_group())};
      actors.push_back({.name = machine_.name_of(absent, 0),
                        .work_item = absent,
                        .waiting = waiter.why == Why::Starved ? "is not scheduled" : "cannot start",
                        .is_resident = waiter.why == Why::Starved});
    } else if (waiter.taken != nullptr && !actors.front().waits_for && waiter.why != Why::Livelock) {
      const semantics::Member* holder = survivor(*waiter.taken);
      Actor& actor = actors.emplace_back(Actor{name(*waiter.taken), waiter.taken->work_item});
      if (holder != nullptr) actor.place = semantics::next_instruction(holder->process).range.place();
      actor.waiting = waiter.why == Why::NeverReleased ? "has finished"
                      : waiter.why == Why::Starved     ? "is not scheduled"
                      : waiter.why == Why::Cycle       ? "spins too"
                                                       : "waits at a barrier";
      if (waiter.why == Why::HolderAtBarrier) actor.waits_for = 0;
    }
    if (actors.size() > spinners) actors.front().waits_for = spinners;
  }

  // A group that has not finished, and takes no part in the endless round.
  uint64_t idle_group() const {
    for (const semantics::ProcessId id : Machine::paused(deadlock_.world)) {
      if (!has_spinner(id.slot)) return processes_.groups[id.slot]->index;
    }
    std::set<uint64_t> started;
    for (const Event& event : trail_) started.insert(machine_.spawner.index_of(event.work_item.group));
    uint64_t group = 0;
    while (started.contains(group) && group + 1 < machine_.group_count()) ++group;
    return group;
  }

  bool has_spinner(uint32_t slot) const {
    const auto first =
        std::lower_bound(deadlock_.spinners.begin(), deadlock_.spinners.end(), semantics::ProcessId{slot, 0});
    return first != deadlock_.spinners.end() && first->slot == slot;
  }

  void add_held(const Waiter& waiter) {
    const bool is_holder_held =
        waiter.taken != nullptr && survivor(*waiter.taken) != nullptr && is_held(waiter.taken->process);
    const std::optional<semantics::ProcessId> held = is_holder_held ? waiter.taken->process : held_beside(waiter.id);
    if (!held) return;
    const semantics::Process& process = processes_[*held].process;
    const ir::Function& kernel = machine_.plan.kernel;
    const std::vector<ir::ValueId>& block = kernel.blocks[semantics::next_instruction(process).block].instructions;
    const auto step = std::find_if(block.begin(), block.end(),
                                   [&](ir::ValueId id) { return machine_.plan.role_of(kernel[id]).is_visible; });
    Actor actor{
        .name = name(*held), .work_item = process.work_item, .waiting = "is held back by lock-step", .waits_for = 0};
    if (step != block.end()) {
      actor.place = kernel[*step].range.place();
      add_label(kernel[*step], actor.name + " would come here, but waits for the rest of its sub-group");
    }
    finding_.witness.actors.push_back(std::move(actor));
  }

  const KernelMachine& machine_;
  const Deadlock& deadlock_;
  const Settings& settings_;
  const semantics::Processes& processes_;
  std::span<const Event> trail_;
  std::span<const Event> round_;
  Finding finding_{{Kind::Deadlock}};
};

}  // namespace

Finding describe_deadlock(const KernelMachine& machine, const Deadlock& deadlock, const Settings& settings) {
  return DeadlockExplainer(machine, deadlock, settings).explain();
}

void add_schedule(Finding& finding, const Machine& machine, const semantics::Memory& names, const Deadlock& deadlock) {
  // Tries that fail before the last round change nothing, so the schedule is the same without them.
  const std::vector<Event>& trail = *deadlock.world.trail;
  std::vector<Event> steps;
  std::set<std::pair<semantics::WorkItemId, const ir::Instruction*>> repeated;
  for (size_t i = deadlock.repeats_from; i < trail.size(); ++i)
    repeated.emplace(trail[i].work_item, trail[i].instruction);
  for (size_t i = 0; i < deadlock.repeats_from; ++i) {
    const bool is_failed_try = trail[i].action.empty() && !trail[i].changes_memory() &&
                               repeated.contains({trail[i].work_item, trail[i].instruction});
    if (!is_failed_try) steps.push_back(trail[i]);
  }
  const size_t leading = steps.size();
  steps.insert(steps.end(), trail.begin() + static_cast<ptrdiff_t>(deadlock.repeats_from), trail.end());
  std::vector<Step>& schedule = finding.witness.schedule = describe_schedule(machine, names, steps);
  const size_t noted = std::min({schedule.size(), leading + kMaxWaitersShown / 2, kMaxStepsNoted});
  for (size_t i = 0; i < noted; ++i) {
    const Step& step = schedule[i];
    finding.diagnostic.notes.push_back(
        {"schedule", fmt::format("{}. line {}: {} {}{}", i + 1, step.place.line, step.actor, step.action,
                                 i >= leading ? ", for ever" : "")});
  }
  if (steps.size() > noted)
    finding.diagnostic.notes.push_back(
        {"schedule", fmt::format("and {} more steps; `--trace` shows them", steps.size() - noted)});
}

std::string_view name_of(Progress model) {
  constexpr std::string_view kNames[] = {"device", "spec", "obe", "hsa", "lobe", "fair"};
  return kNames[static_cast<size_t>(model)];
}

}  // namespace clverify::checker
