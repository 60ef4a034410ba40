#include "checker/program/program_machine.h"

#include <fmt/format.h>

#include <algorithm>

#include "checker/explorer/wait_loops.h"

namespace clverify::checker {
namespace {

constexpr size_t kMaxProcesses = 4096;

}  // namespace

ProgramMachine::ProgramMachine(semantics::Context& context, const semantics::Launch& program, Rules chosen)
    : Machine(context, *program.module, {}, chosen, 1, false), program_(program) {
  for (const ir::Function& function : module_.functions) {
    if (function.is_defined()) watch_loops(function);
  }
}

void ProgramMachine::watch_loops(const ir::Function& function) {
  const Dependence dependence(function);
  const std::vector<ir::Loop>& loops = dependence.flow.loops;
  for (const WaitLoop& waiting : find_wait_loops(dependence)) {
    if (waiting.loop != ir::kNone) interpreter_.set_breakpoint(function, loops[waiting.loop].header, true);
  }
  for (uint32_t loop = 0; loop < loops.size(); ++loop) {
    if (dependence.has_exit(loop)) continue;
    interpreter_.set_breakpoint(function, loops[loop].header, true);
    for (const ir::ValueId id : function.blocks[loops[loop].header].instructions) endless_loops_.insert(&function[id]);
  }
}

World ProgramMachine::first_world() { return {{program_.memory}, {HappensBefore(), Shadow(true)}}; }

void ProgramMachine::start_group(World& world, uint64_t /*index*/) {
  world.processes.groups.emplace_back().edit().globals =
      std::make_shared<const std::vector<semantics::Value>>(program_.globals);
  world.races.order.start_group(0, 1);
  world.unsettled = {0};
  world.started_groups = world.live_groups = 1;
  world_ = &world;
  spawn(*program_.kernel, program_.arguments.front());
}

void ProgramMachine::spawn(const ir::Function& function, std::span<const semantics::Value> arguments) {
  semantics::Group& group = world_->processes.edit_group(0);
  if (group.members.size() == kMaxProcesses)
    throw Unsupported(function.range.place(), fmt::format("the program spawns more than {} processes", kMaxProcesses));
  semantics::Member& child = group.members.emplace_back().edit();
  child.state = semantics::Member::State::Running;
  child.process.globals = group.globals;
  child.process.number = group.everyone().end - 1;
  interpreter_.call(child.process, function, arguments);
}

bool ProgramMachine::takes_step() {
  semantics::Member& running = member();
  const bool is_chosen = running.state == semantics::Member::State::Stepping;
  running.state = is_chosen ? semantics::Member::State::Running : semantics::Member::State::Paused;
  return is_chosen;
}

void ProgramMachine::handle(const semantics::Stop& stop) {
  using enum semantics::Stop::Reason;
  if (stop.reason == Finished) {
    if (member().atomic_depth > 0) leave_atomic();
    if (rules.forgets_finished) world_->races.order.forget(race_check_.agent);
    member().state = semantics::Member::State::Finished;
    return;
  }
  world_->only_tests &= stop.reason != Assumes;
  if (stop.reason == Assumes) return assume(context_.value_of(stop.term));
  if (stop.reason == Breakpoint) {
    world_->made_headway |= endless_loops_.contains(stop.instruction);
    const bool is_idle = is_out_of_patience(*world_, 0) && member().atomic_depth == 0;
    member().state = is_idle ? semantics::Member::State::Paused : semantics::Member::State::Running;
    return;
  }
  if (is_meeting(stop.instruction->op) || stop.instruction->op == ir::Op::Other)
    return abandon(place_of_next(), "only a work-item can do this, and no `$launch` has made this process one");
  if (stop.reason == Shared)
    return abandon(stop.instruction->range.place(),
                   "a .cvl program synchronises with `$atomic` and `$when`, not with this");
  const ir::Function* callee = interpreter_.function_at(semantics::operand(member().process, 0));
  if (stop.reason == External) return call_library(callee->name);
  handle_spawn(callee);
}

void ProgramMachine::handle_spawn(const ir::Function* callee) {
  if (callee == nullptr || !callee->is_defined())
    return abandon(place_of_next(), "only a function with a body can be spawned");
  std::vector<semantics::Value> arguments;
  for (size_t i = 1; i < semantics::next_instruction(member().process).operands.size(); ++i)
    arguments.push_back(semantics::operand(member().process, i));
  world_->only_tests = false;
  if (unfinished_launch() != nullptr) return spawn_work_item(*callee, std::move(arguments));
  // The caller's copy of a struct serves its next call too.
  for (const ir::Parameter& parameter : callee->parameters) {
    if (!parameter.variable->type->is_aggregate()) continue;
    semantics::Value& copy = arguments.at((*callee)[parameter.values.front()].immediate);
    copy.object = memory().add(memory()[copy.object]);
  }
  const uint32_t child = world_->processes.groups[0]->everyone().end;
  spawn(*callee, arguments);
  world_->races.order.order(std::array{race_check_.agent}, std::array{agent_of(0, child)});
  note(fmt::format("spawns process {}, which runs `{}`", child, callee->name));
  finish_call(semantics::Value::of(child + 1));
}

void ProgramMachine::on_access(const semantics::Access& access) {
  ++world_->accesses;
  world_->only_tests &= !access.writes;
  // No other process can reach such an object, but another's may have had its id before.
  if (access.memory[access.pointer.object].is_recyclable) return;
  if (world_->launch) check_against_work_items(access);
  // What `main` does before its first spawn comes before all else.
  if (world_->processes.groups[0]->members.size() == 1) return;
  race_check_.remembers = world_->processes[running_].atomic_depth == 0 || has_plain_code_pending();
  check_race(access);
}

// Plain code runs as early as it can. So what races with an access in an `$atomic` block has happened before it, and
// that access need not be remembered, unless another process is in the middle of plain code, or waits at a barrier
// that will not order everything.
bool ProgramMachine::has_plain_code_pending() const {
  for (uint32_t other = 0; other < world_->processes.groups[0]->members.size(); ++other) {
    const semantics::Member& process = world_->processes[{0, other}];
    const bool is_idling = process.state == semantics::Member::State::Paused && !stands_at_lock(other);
    const bool leaves_unordered = process.iteration != 0 && channels_ordered_by(process.process) != kAllChannels;
    if (other != running_.member && (process.can_run() || is_idling || leaves_unordered)) return true;
  }
  return false;
}

bool ProgramMachine::stands_at_lock(uint32_t member) const {
  if (world_->processes[{0, member}].state != semantics::Member::State::Paused) return false;
  const std::string_view callee = callee_of(*world_, member);
  return callee == "$atomic_begin" || world_->processes[{0, member}].atomic_depth > 0;
}

std::string_view ProgramMachine::callee_of(const World& world, uint32_t member) const {
  const semantics::Process& process = world.processes[{0, member}].process;
  if (semantics::next_instruction(process).op != ir::Op::Call) return "";
  const ir::Function* callee = interpreter_.function_at(semantics::operand(process, 0));
  return callee == nullptr ? std::string_view() : callee->name;
}

// `$proc` values are process numbers plus 1, and were checked when the wait began.
std::vector<uint32_t> ProgramMachine::awaited_by(const World& world, uint32_t member) const {
  const semantics::Process& process = world.processes[{0, member}].process;
  const semantics::Value first = semantics::operand(process, 1);
  std::vector<uint32_t> awaited;
  const bool has_list = callee_of(world, member) == "$waitall";
  for (uint64_t i = 0; i < (has_list ? semantics::operand(process, 2).bits : 1); ++i) {
    const semantics::Value handle =
        has_list ? world.processes.memory
                       .load(context_, semantics::Value::pointer(first.object, first.bits + 8 * i), ir::Scalar::I64)
                       .value
                 : first;
    if (handle.bits - 1 < world.processes.groups[0]->members.size())
      awaited.push_back(static_cast<uint32_t>(handle.bits - 1));
  }
  return awaited;
}

bool ProgramMachine::try_to_end_wait(uint32_t member) {
  std::vector<Agent> finished;
  for (const uint32_t awaited : awaited_by(*world_, member)) {
    if (world_->processes[{0, awaited}].state != semantics::Member::State::Finished) return false;
    finished.push_back(agent_of(0, awaited));
  }
  world_->races.order.order(finished, std::array{agent_of(0, member)});
  semantics::Member& waiter = world_->processes.edit({0, member});
  interpreter_.complete(waiter.process);
  waiter.state = waiter.atomic_depth == 0 ? semantics::Member::State::Running : semantics::Member::State::Paused;
  return true;
}

// While a process waits at a barrier, its `iteration` is the object of the `$gbarrier`, which holds its size.
bool ProgramMachine::try_to_end_barrier(uint32_t member) {
  const Digest barrier = world_->processes[{0, member}].iteration;
  std::vector<Agent> arrived;
  for (uint32_t other = 0; other < world_->processes.groups[0]->members.size(); ++other) {
    if (world_->processes[{0, other}].iteration == barrier) arrived.push_back(agent_of(0, other));
  }
  const auto size =
      memory().load(context_, semantics::Value::pointer(static_cast<semantics::ObjectId>(barrier)), ir::Scalar::I64);
  if (arrived.size() != size.value.bits) return false;
  world_->races.order.order(arrived, arrived, channels_ordered_by(world_->processes[{0, member}].process));
  for (const Agent agent : arrived) {
    semantics::Member& leaving = world_->processes.edit({0, member_of(agent)});
    interpreter_.complete(leaving.process);
    leaving.state = semantics::Member::State::Running;
    leaving.iteration = 0;
  }
  return true;
}

bool ProgramMachine::coordinate(uint32_t /*slot*/) {
  require_settled_launch();
  const semantics::Team everyone = world_->processes.groups[0]->everyone();
  if (world_->processes.groups[0]->all_are(everyone, semantics::Member::State::Finished)) {
    world_->processes.retire(0);
    world_->live_groups = 0;
    return false;
  }
  bool has_changed = false;
  for (uint32_t index = 0; index < everyone.end; ++index) {
    const semantics::Member& process = world_->processes[{0, index}];
    has_changed |= process.can_run();
    // It will take the lock before it does anything else. Taking its clock now lets more states merge.
    if (stands_at_lock(index)) acquire_lock(index);
    if (process.state != semantics::Member::State::Waiting) continue;
    has_changed |= process.iteration != 0 ? try_to_end_barrier(index) : try_to_end_wait(index);
  }
  return has_changed;
}

std::string ProgramMachine::describe_wait(const World& world, uint32_t member) const {
  const semantics::Member& process = world.processes[{0, member}];
  if (process.state != semantics::Member::State::Waiting) {
    return callee_of(world, member) == "$blocked" ? "waits for this to hold" : "goes round this loop for ever";
  }
  if (process.iteration != 0) return "waits for the others at this barrier";
  std::vector<uint32_t> awaited = awaited_by(world, member);
  std::erase_if(awaited, [&](uint32_t other) {
    return world.processes[{0, other}].state == semantics::Member::State::Finished;
  });
  return fmt::format("waits for process {}", fmt::join(awaited, ", "));
}

Digest ProgramMachine::memory_fingerprint(const World& world) const {
  const semantics::Memory& memory = world.processes.memory;
  Digest hash = 0;
  for (semantics::ObjectId id = 1; id < memory.object_count(); ++id) {
    const semantics::Object& object = memory[id];
    if (!object.is_live) continue;
    const bool is_unchanged = memory.shares(program_.memory, id);
    hash += digest_of(id, is_unchanged ? 0 : digest_of(object.size.value_or(0), object.space, object.contents.hash()));
  }
  return hash;
}

std::string ProgramMachine::name_of(const semantics::WorkItemId& /*work_item*/, uint32_t member) const {
  return checker::name_of(module_, {.number = member});
}

Actor ProgramMachine::actor_of(const Record& earlier) const {
  return {name_of({}, member_of(earlier.agent)), {}, earlier.instruction->range.place()};
}

}  // namespace clverify::checker
