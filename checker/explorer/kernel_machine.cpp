#include "checker/explorer/kernel_machine.h"

#include <fmt/core.h>

#include <algorithm>

#include "ir/undefined_calls.h"

namespace clverify::checker {
namespace {

using MemberState = semantics::Member::State;

constexpr int64_t kFuelForSpawn = 30;
constexpr int64_t kFuelForClockEntry = 8;
constexpr uint64_t kMaxBytesOfProcesses = 1 << 27;

// A loop that is no part of any waiting may go on for ever. Only one with visible steps could be taken for a spin.
bool need_not_end(const Plan& plan, uint32_t loop) {
  const ir::ControlFlow& flow = plan.dependence.flow;
  const auto encloses_it = [&](const WaitLoop& waiting) {
    return waiting.loop == ir::kNone || flow.contains(waiting.loop, flow.loops[loop].header);
  };
  const auto is_own_step = [&](ir::ValueId id) {
    return plan.role_of(plan.kernel[id]).is_visible && flow.contains(loop, plan.kernel[id].block);
  };
  return !plan.wait_loops.empty() && std::none_of(plan.wait_loops.begin(), plan.wait_loops.end(), encloses_it) &&
         std::any_of(plan.dependence.all.begin(), plan.dependence.all.end(), is_own_step);
}

}  // namespace

KernelMachine::KernelMachine(semantics::Context& context, const semantics::Launch& fixed, const Plan& planned,
                             Rules chosen)
    : Machine(context, *fixed.module, fixed.facts, chosen, fixed.range.dimensions.value_or(3),
              !planned.hands_over && !planned.has_sub_group_sync),
      launch(fixed),
      plan(planned),
      sub_group_size(static_cast<unsigned>(semantics::Grid::of(fixed.range).sub_group_size.bits)),
      spawner(fixed, interpreter_),
      waits_at_(planned.kernel.blocks.size()),
      makes_headway_at_(planned.kernel.blocks.size()) {
  interpreter_.grid = semantics::Grid::of(launch.range);
  const ir::ControlFlow& flow = plan.dependence.flow;
  if (rules.is_lock_step) lock_step_.emplace(plan.kernel, flow);
  for (const WaitLoop& loop : plan.wait_loops) {
    if (loop.loop != ir::kNone) waits_at_[flow.loops[loop.loop].header] = true;
  }
  for (uint32_t loop = 0; loop < flow.loops.size(); ++loop) {
    const ir::BlockId header = flow.loops[loop].header;
    if (!plan.dependence.has_exit(loop)) waits_at_[header] = true;
    makes_headway_at_[header] = !plan.dependence.has_exit(loop) || need_not_end(plan, loop);
    const auto holds_counted_loop = [&](uint32_t counted) { return flow.contains(loop, flow.loops[counted].header); };
    if (waits_at_[header] || makes_headway_at_[header] ||
        std::any_of(plan.counted_loops.begin(), plan.counted_loops.end(), holds_counted_loop)) {
      interpreter_.set_breakpoint(plan.kernel, header, true);
    }
  }
}

World KernelMachine::first_world() {
  return {
      {launch.memory},
      {HappensBefore(plan.has_sub_group_sync ? sub_group_size : 0, plan.has_fences), Shadow(rules.compares_clocks)}};
}

void KernelMachine::start_group(World& world, uint64_t index) { start_part_of_group(world, index, {}); }

void KernelMachine::start_part_of_group(World& world, uint64_t index, std::span<const uint32_t> members) {
  const uint32_t slot = spawner.add_group(world.processes, index);
  const uint32_t size = world.processes.groups[slot]->everyone().end;
  for (uint32_t member = 0; member < size; ++member) {
    if (!members.empty() && std::find(members.begin(), members.end(), member) == members.end()) continue;
    spawner.spawn(world.processes, {slot, member});
    if (!plan.counted_loops.empty())
      world.processes.edit({slot, member}).loop_passes.resize(2 * plan.counted_loops.size());
    fuel -= kFuelForSpawn + static_cast<int64_t>(plan.kernel.instructions.size() / 8);
  }
  if (rules.is_lock_step) world.processes.edit_group(slot).last_blocks.resize((size - 1) / sub_group_size + 1);
  if (rules.checks_safety) world.races.order.start_group(index, size);
  world.unsettled.push_back(slot);
  ++world.started_groups;
  ++world.live_groups;
}

bool KernelMachine::can_hold_more(const World& world) const {
  const uint64_t bytes_each = sizeof(semantics::Member) + plan.kernel.instructions.size() * sizeof(semantics::Value);
  return world.live_groups * spawner.group_size() * bytes_each < kMaxBytesOfProcesses;
}

void KernelMachine::handle(const semantics::Stop& stop) {
  using enum semantics::Stop::Reason;
  if (stop.reason == Finished) {
    member().state = MemberState::Finished;
    if (rules.compares_clocks) world_->races.order.forget(race_check_.agent);
    return;
  }
  const ir::Instruction& instruction = *stop.instruction;
  if (stop.reason == Shared) return perform_shared(instruction);
  if (member().state == MemberState::Stepping) member().state = MemberState::Running;
  if (stop.reason == Breakpoint) return enter_block(instruction.block);
  if (stop.reason == External) {
    const ir::Function* callee = interpreter_.function_at(semantics::operand(member().process, 0));
    return abandon(instruction.range.place(), ir::describe_undefined(callee->name));
  }
  if (stop.reason == Assumes) {
    // A late one has read memory as it is now. A proof does without it, and a witness that may break it is dropped.
    const Plan::Role role = plan.role_of(instruction);
    if (role.is_at_launch || (role.is_late && !rules.is_concrete)) return interpreter_.complete(member().process);
    return assume(context_.value_of(stop.term));
  }
  if (is_meeting(instruction.op)) return arrive(instruction);
  if (instruction.op != ir::Op::Other || !plan.is_same_for_all(instruction.operands[0])) {
    return abandon(instruction.range.place(), "a run has no one other work-item for this to speak of");
  }
  interpreter_.complete(member().process, semantics::operand(member().process, 0));
}

void KernelMachine::enter_block(ir::BlockId block) {
  const ir::ControlFlow& flow = plan.dependence.flow;
  const uint32_t loop = flow.loop_of[block];
  if (loop != ir::kNone && flow.loops[loop].header == block) {
    auto& passes = member().loop_passes;
    for (size_t i = 0; i < passes.size(); ++i) {
      const uint32_t counted = plan.counted_loops[i / 2];
      if (flow.contains(loop, flow.loops[counted].header)) passes[i] = counted == loop ? passes[i] + 1 : 0;
    }
  }
  if (makes_headway_at_[block]) world_->made_headway = true;
  if (rules.is_lock_step) {
    member().state = MemberState::Held;
  } else if (waits_at_[block] && is_out_of_patience(*world_, running_.slot)) {
    member().state = MemberState::Paused;
    note_contention();
  }
}

void KernelMachine::note_contention() {
  if (has_contention_in_group) return;
  const uint64_t group = world_->processes.groups[running_.slot]->index;
  has_contention_in_group = first_contender_.try_emplace(group, running_.member).first->second != running_.member;
}

void KernelMachine::perform_shared(const ir::Instruction& instruction) {
  if (instruction.op == ir::Op::Fence) {
    if (rules.checks_safety && plan.has_fences) world_->races.order.fence(race_check_.agent, instruction.sync);
    interpreter_.step(memory(), member().process);
    return;
  }
  const bool is_visible = plan.role_of(instruction).is_visible;
  if (is_visible && member().state != MemberState::Stepping) {
    member().state = MemberState::Paused;
    return note_contention();
  }
  Event event = is_visible ? event_at(instruction) : Event{};
  if (const std::optional<semantics::Stop> needs = interpreter_.step(memory(), member().process))
    return choose_value(*needs);
  if (!is_visible) return;
  member().state = MemberState::Running;
  if (!rules.is_concrete) return;
  if (event.action.empty()) {
    event.after = memory()
                      .load(context_, semantics::Value::pointer(event.location.object, event.location.offset),
                            type_accessed(plan.kernel, instruction))
                      .value;
  }
  record(std::move(event));
}

Event KernelMachine::event_at(const ir::Instruction& instruction) {
  Event event{.instruction = &instruction};
  const semantics::Value pointer = semantics::operand(member().process, 0);
  event.location = memory().locate(pointer);
  const ir::Scalar type = type_accessed(plan.kernel, instruction);
  if (instruction.op == ir::Op::Pipe || !memory()[pointer.object].holds(pointer.bits, ir::size_of(type))) {
    event.action = fmt::format("uses `{}`", memory()[pointer.object].name);
    return event;
  }
  if (rules.starts_free) start_free(event.location, ir::size_of(type));
  if (!rules.is_concrete) return event;
  const std::vector<semantics::ObjectId>& locals = world_->processes.groups[running_.slot]->local_objects;
  const auto local = std::find(locals.begin(), locals.end(), event.location.object);
  event.named_by = local == locals.end() ? event.location.object : spawner.local_patterns()[local - locals.begin()];
  event.before = memory().load(context_, pointer, type).value;
  return event;
}

void KernelMachine::start_free(semantics::Location location, unsigned size) {
  const auto free = plan.free_values.find(location.object);
  if (free == plan.free_values.end()) return;
  const auto is_stated = [&](semantics::ByteRange bytes) {
    return bytes.overlaps({location.offset, location.offset + size});
  };
  if (std::any_of(free->second.stated.begin(), free->second.stated.end(), is_stated)) return;
  const semantics::Value first = launch.memory[location.object].contents.load(context_, location.offset, size).value;
  if (!first.is_symbolic) return;
  const smt::Node& node = context_.terms.node(first.term());
  const bool is_input = node.kind == smt::NodeKind::Symbol && context_.terms.info(node.symbol).is_input;
  if (!is_input || memory()[location.object].contents.load(context_, location.offset, size).value != first) return;
  memory().edit(location.object).contents.store(location.offset, size, semantics::Value::of(free->second.bits), {});
  freed_words.emplace(location.object, location.offset);
}

void KernelMachine::on_access(const semantics::Access& access) {
  ++world_->accesses;
  has_strayed |= access.is_stray;
  if (rules.checks_safety && !access.is_stray) order_and_check(access);
  footprints.add(access);
}

void KernelMachine::order_and_check(const semantics::Access& access) {
  const Plan::Role role = plan.role_of(access.instruction);
  const bool is_atomic = access.instruction.op == ir::Op::Atomic;
  HappensBefore& order = world_->races.order;
  const ir::Space space = access.memory[access.location.object].space;
  if (plan.hands_over && role.is_visible && access.reads) {
    ir::Sync sync = is_atomic ? access.instruction.sync : ir::Sync{};
    if (is_atomic && !access.writes && access.instruction.as<ir::AtomicOp>() == ir::AtomicOp::CompareExchange)
      sync.order = sync.failure_order;
    order.read_atomically(race_check_.agent, access.location, sync, space);
    fuel -= kFuelForClockEntry * static_cast<int64_t>(order.clock_size(race_check_.agent));
  }
  if (role.is_tracked) check_race(access);
  if (plan.hands_over && role.is_visible && access.writes && is_atomic) {
    order.write_atomically(race_check_.agent, access.location, access.instruction.sync, space, access.reads);
  }
}

Actor KernelMachine::actor_of(const Record& earlier) const {
  const semantics::Triple group = spawner.id_of(group_of(earlier.agent));
  const uint32_t member = is_copy(earlier.agent) ? 0 : member_of(earlier.agent);
  const semantics::WorkItemId work_item{group, semantics::id_at(member, spawner.size_of(group))};
  std::string name = name_of(work_item, member);
  if (is_copy(earlier.agent)) name = "the asynchronous copy" + name.substr(name.find(" of group"));
  return {std::move(name), work_item, earlier.instruction->range.place()};
}

std::string KernelMachine::name_of(const semantics::WorkItemId& work_item, uint32_t /*member*/) const {
  return checker::name_of(module_, {.work_item = work_item}, dimensions_);
}

uint32_t KernelMachine::unit_of(uint32_t member) const {
  return rules.is_lock_step ? member - member % sub_group_size : member;
}

uint32_t KernelMachine::peer_of(uint32_t member) const {
  return rules.is_lock_step || plan.has_sub_group_sync ? member - member % sub_group_size : 0;
}

bool KernelMachine::is_local_step(const semantics::Member& member) const {
  const Plan::Role role = plan.role_of(semantics::next_instruction(member.process));
  return role.is_visible && role.is_local;
}

bool KernelMachine::may_repeat_step(const semantics::Member& member) const {
  return plan.role_of(semantics::next_instruction(member.process)).may_repeat;
}

Digest KernelMachine::memory_fingerprint(const World& world) const {
  Digest hash = 0;
  for (const semantics::ObjectId object : plan.state_objects)
    hash = digest_of(hash, world.processes.memory[object].contents.hash());
  return hash;
}

Digest KernelMachine::local_memory_fingerprint(const World& world, uint32_t slot) const {
  const std::vector<semantics::ObjectId>& objects = world.processes.groups[slot]->local_objects;
  Digest hash = 0;
  for (size_t i = 0; i < objects.size(); ++i) {
    if ((plan.dependence.region_of(spawner.local_patterns()[i]) & plan.relevant.reads) == 0) continue;
    hash = digest_of(hash, world.processes.memory[objects[i]].contents.hash());
  }
  return hash;
}

Digest KernelMachine::own_memory_fingerprint(const World& world, semantics::ProcessId id) const {
  const semantics::Process& process = world.processes[id].process;
  if (process.is_finished() || (plan.relevant.reads & kPrivateRegion) == 0) return 0;
  Digest hash = 0;
  for (const semantics::ObjectId object : process.stack.back().allocations)
    hash = digest_of(hash, world.processes.memory[object].contents.hash());
  return hash;
}

// A process's own objects, and its group's, count by their position, so that processes in the same state hash alike.
Digest KernelMachine::fingerprint_of(const World& world, semantics::ProcessId owner, semantics::Value value) const {
  const ir::Space space = world.processes.memory[value.object].space;
  if (space == ir::Space::Local || space == ir::Space::Private) {
    const std::vector<semantics::ObjectId>& own = space == ir::Space::Local
                                                      ? world.processes.groups[owner.slot]->local_objects
                                                      : world.processes[owner].process.stack.back().allocations;
    const auto position = std::find(own.begin(), own.end(), value.object) - own.begin();
    value.object = semantics::kNoObject;
    return digest_of(space, position, Machine::fingerprint_of(world, owner, value));
  }
  return Machine::fingerprint_of(world, owner, value);
}

}  // namespace clverify::checker
