// What the work-items of a group do together: barriers, collectives, asynchronous copies, and lock-step.
#include <algorithm>

#include "checker/explorer/kernel_machine.h"
#include "checker/explorer/race_report.h"
#include "semantics/collectives.h"

namespace clverify::checker {
namespace {

// Passes through each counted loop are kept twice: since the last meeting of the group, and of the sub-group.
size_t pass_counter(size_t counted_loop, ir::Scope participants) {
  return 2 * counted_loop + (participants == ir::Scope::SubGroup ? 1 : 0);
}

}  // namespace

void KernelMachine::arrive(const ir::Instruction& meeting) {
  for (const ir::ValueId id : semantics::deciding_operands(meeting)) {
    const semantics::Value value = member().process.stack.back().registers[id];
    interpreter_.announce_use(member().process, value, semantics::Use::Argument);
    if (value.is_symbolic) return choose_value({semantics::Stop::Reason::NeedsValue, &meeting, value.term(), id});
  }
  semantics::Member& arriving = member();
  arriving.state = semantics::Member::State::Waiting;
  for (size_t i = 0; i < plan.counted_loops.size(); ++i) {
    const uint32_t passes = std::exchange(arriving.loop_passes[pass_counter(i, meeting.sync.participants)], 0);
    if (plan.dependence.flow.contains(plan.counted_loops[i], meeting.block))
      arriving.iteration = digest_of(arriving.iteration, passes);
    arriving.loop_passes[pass_counter(i, ir::Scope::SubGroup)] = 0;
  }
}

bool KernelMachine::coordinate(uint32_t slot) {
  const auto group = [&]() -> const semantics::Group& { return *world_->processes.groups[slot]; };
  const semantics::Team everyone = group().everyone();
  if (group().all_are(everyone, semantics::Member::State::Finished)) {
    end_group(slot);
    return false;
  }
  bool has_changed = plan.has_meetings && try_meeting(slot, everyone, ir::Scope::WorkGroup);
  if (has_changed || (!plan.has_sub_group_sync && !rules.is_lock_step)) return has_changed;
  for (uint32_t first = 0; first < everyone.end; first += sub_group_size) {
    const semantics::Team team = group().sub_group_of(first, sub_group_size);
    has_changed |= plan.has_sub_group_sync && try_meeting(slot, team, ir::Scope::SubGroup);
    has_changed |= rules.is_lock_step && advance_in_lock_step(slot, team);
  }
  return has_changed;
}

void KernelMachine::end_group(uint32_t slot) {
  const semantics::Group& group = *world_->processes.groups[slot];
  for (const semantics::ObjectId object : group.local_objects) {
    world_->races.shadow.forget_object(object);
    world_->races.order.forget_object(object);
  }
  world_->races.order.end_group(group.index);
  world_->processes.retire(slot);
  --world_->live_groups;
}

bool KernelMachine::try_meeting(uint32_t slot, semantics::Team team, ir::Scope scope) {
  const semantics::Group& present = *world_->processes.groups[slot];
  if (!present.has_met(team, scope)) {
    if (const auto divergence = present.find_divergence(team, scope)) report_divergence(slot, *divergence);
    return false;
  }
  const ir::Instruction& meeting = semantics::next_instruction(present.members[team.begin]->process);
  if (!arguments_agree(slot, team)) return false;
  std::vector<semantics::Value> results;
  if (meeting.op == ir::Op::Collective) {
    results = semantics::collective_results(context_, present, team);
  } else if (meeting.op == ir::Op::AsyncCopy) {
    results.assign(team.size(), start_copy(slot));
  } else if (meeting.op == ir::Op::WaitEvent) {
    finish_copies(slot);
  } else if (rules.checks_safety) {
    world_->races.order.barrier(present.index, team, meeting.sync);
  }
  semantics::Group& group = world_->processes.edit_group(slot);
  for (uint32_t i = 0; i < team.size(); ++i) {
    semantics::Member& leaving = group.edit(team.begin + i);
    interpreter_.complete(leaving.process, results.empty() ? semantics::Value{} : results[i]);
    leaving.state = semantics::Member::State::Running;
    leaving.iteration = 0;
  }
  return true;
}

void KernelMachine::report_divergence(uint32_t slot, semantics::Divergence divergence) {
  const semantics::Process& waiting = world_->processes[{slot, divergence.waiting}].process;
  const semantics::Process& other = world_->processes[{slot, divergence.other}].process;
  const ir::Instruction& waiting_at = semantics::next_instruction(waiting);
  const ir::Instruction* other_at = other.is_finished() ? nullptr : &semantics::next_instruction(other);
  if (waiting_at.sync.may_diverge || (other_at != nullptr && other_at->sync.may_diverge)) {
    return abandon(waiting_at.range.place(),
                   "only part of a sub-group makes this call, which is legal but not modelled");
  }
  Finding finding = describe_divergence(waiting_at, describe_actor(module_, waiting, dimensions_), other_at,
                                        describe_actor(module_, other, dimensions_));
  label_calls(finding.diagnostic, plan.kernel, waiting_at);
  if (other_at != nullptr) label_calls(finding.diagnostic, plan.kernel, *other_at);
  report_last(std::move(finding));
}

bool KernelMachine::arguments_agree(uint32_t slot, semantics::Team team) {
  const semantics::Process& first = world_->processes[{slot, team.begin}].process;
  const ir::Instruction& meeting = semantics::next_instruction(first);
  for (const ir::ValueId id : semantics::uniform_operands(meeting)) {
    for (uint32_t member = team.begin + 1; member < team.end; ++member) {
      const semantics::Process& other = world_->processes[{slot, member}].process;
      if (other.stack.back().registers[id] == first.stack.back().registers[id]) continue;
      report_last(describe_differing_arguments(meeting, describe_actor(module_, first, dimensions_),
                                               describe_actor(module_, other, dimensions_)));
      return false;
    }
  }
  return true;
}

// The elements move at once. Until the wait, the race check takes the copy for a process of its own.
semantics::Value KernelMachine::start_copy(uint32_t slot) {
  semantics::Group& group = world_->processes.edit_group(slot);
  const semantics::Process& process = group.members.front()->process;
  const uint64_t given = semantics::operand(process, 5).bits;
  const uint64_t event = given != 0 ? given : ++group.last_event;
  const auto place =
      std::find(group.pending_copies.begin(), group.pending_copies.end(), 0) - group.pending_copies.begin();
  if (place == kWholeGroup - kFirstCopy)
    throw Unsupported(semantics::next_instruction(process).range.place(), "too many copies are pending");
  group.pending_copies.resize(std::max<size_t>(group.pending_copies.size(), place + 1));
  group.pending_copies[place] = event;
  if (rules.checks_safety) world_->races.order.start_copy(group.index);
  race_check_.agent = agent_of(group.index, kFirstCopy + static_cast<uint32_t>(place));
  semantics::perform_async_copy(interpreter_, memory(), process, fuel);
  return semantics::Value::of(event);
}

void KernelMachine::finish_copies(uint32_t slot) {
  semantics::Group& group = world_->processes.edit_group(slot);
  const uint64_t event = semantics::operand(group.members.front()->process, 0).bits;
  for (uint32_t place = 0; place < group.pending_copies.size(); ++place) {
    if (event == 0 || group.pending_copies[place] != event) continue;
    group.pending_copies[place] = 0;
    if (rules.checks_safety) world_->races.order.finish_copy(agent_of(group.index, kFirstCopy + place));
  }
}

bool KernelMachine::advance_in_lock_step(uint32_t slot, semantics::Team team) {
  using enum semantics::Member::State;
  const auto block_of = [](const semantics::Member& held) { return semantics::next_instruction(held.process).block; };
  std::vector<ir::BlockId> occupied;
  for (uint32_t index = team.begin; index < team.end; ++index) {
    const semantics::Member& lane = world_->processes[{slot, index}];
    if (lane.can_run() || lane.state == Paused) return false;
    if (lane.state == Held && std::find(occupied.begin(), occupied.end(), block_of(lane)) == occupied.end()) {
      occupied.push_back(block_of(lane));
    }
  }
  if (occupied.empty()) return false;
  std::sort(occupied.begin(), occupied.end());
  const uint32_t sub_group = team.begin / sub_group_size;
  std::vector<ir::BlockId> next =
      lock_step_->next_blocks(occupied, world_->processes.groups[slot]->last_blocks[sub_group]);
  if (rules.choices != Rules::Choices::All)
    next = {rules.choices == Rules::Choices::First ? next.front() : next.back()};
  fork(next.size(), [&](World& world, size_t alternative) {
    semantics::Group& group = world.processes.edit_group(slot);
    const ir::BlockId block = group.last_blocks[sub_group] = next[alternative];
    const bool is_idle = waits_at_[block] && is_out_of_patience(world, slot);
    for (uint32_t index = team.begin; index < team.end; ++index) {
      if (group.members[index]->state == Held && block_of(*group.members[index]) == block)
        group.edit(index).state = is_idle ? Paused : Running;
    }
  });
  return true;
}

}  // namespace clverify::checker
