// The functions of civlc.cvh and concurrency.cvh, and the few of libc that a .cvl program may call.
//
// `$atomic` blocks act as one lock that is held for a single step. Since every order of the blocks is explored, two
// accesses that only happen to have blocks between them are still seen to race, in the order where they do not.
#include <fmt/core.h>

#include <algorithm>

#include "checker/program/program_machine.h"

namespace clverify::checker {
namespace {

constexpr uint64_t kMaxChoices = 1 << 16;
constexpr semantics::Location kAtomicLock{};
constexpr ir::Sync kLockOrder{ir::Order::SequentiallyConsistent};

bool only_prints(std::string_view name) {
  constexpr std::string_view kNames[] = {"printf", "fprintf", "puts", "putchar", "fputs", "fflush"};
  return std::find(std::begin(kNames), std::end(kNames), name) != std::end(kNames);
}

// Of the two barrier calls, only `$group_barrier` has three arguments.
bool is_at_group_barrier(const semantics::Process& process) {
  return semantics::next_instruction(process).operands.size() == 4;
}

// What must be the same in all who meet: the spaces and the key.
std::pair<uint64_t, uint64_t> barrier_arguments(const semantics::Process& process) {
  constexpr uint64_t kAllSpaces = 3;
  if (!is_at_group_barrier(process)) return {kAllSpaces, 0};
  return {semantics::operand(process, 2).bits, semantics::operand(process, 3).bits};
}

bool releases_object(std::string_view name) {
  return name == "free" || name == "$free" || name == "$barrier_destroy" || name == "$gbarrier_destroy";
}

}  // namespace

void ProgramMachine::call_library(std::string_view name) {
  world_->only_tests &= name == "$atomic_begin" || name == "$blocked" || name == "$current_process";
  if (name == "$atomic_begin" || name == "$blocked" || name == "$yield") return enter_atomic(name != "$atomic_begin");
  if (name == "$atomic_end") {
    member().state = semantics::Member::State::Running;
    if (--member().atomic_depth == 0) leave_atomic();
    return finish_call();
  }
  if (name == "$current_process") return finish_call(semantics::Value::of(running_.member + 1));
  if (name == "$wait" || name == "$waitall") return wait_for_processes(name == "$waitall");
  if (name == "$launch") return begin_launch();
  if (name == "$choose_int") return choose_int();
  if (name == "$gbarrier_create") {
    if (!has_concrete_arguments(2)) return;
    const semantics::Value barrier = allocate("a `$gbarrier`", 8, true);
    memory().store(context_, barrier, ir::Scalar::I64, semantics::Value::of(argument(1).bits), {});
    return finish_call(barrier);
  }
  if (name == "$barrier_create") return create_barrier();
  if (name == "$barrier_call" || name == "$group_barrier") return call_barrier();
  if (name == "$local_memory") return mark_as_local();
  if (const std::optional<ir::MathFunction> function = ir::c_math_function_named(name)) return call_math(*function);
  if (name == "malloc" || name == "calloc" || name == "$malloc") {
    if (!has_concrete_arguments(name == "malloc" ? 1 : 2)) return;
    const uint64_t bytes =
        name == "calloc" ? argument(0).bits * argument(1).bits : argument(name == "malloc" ? 0 : 1).bits;
    return finish_call(
        allocate(fmt::format("memory from line {}", semantics::next_instruction(member().process).range.line), bytes,
                 name == "calloc"));
  }
  if (releases_object(name)) return release();
  if (name == "memcpy" || name == "memmove" || name == "memset") return move_bytes(name == "memset");
  if (only_prints(name)) return finish_call();
  if (name == "$exit") {
    member().process.stack.clear();
    return;
  }
  // The others may run before the program ends, so they are left to do so.
  if (name == "exit" || name == "abort") {
    if (takes_step()) drop();
    return;
  }
  abandon(place_of_next(), fmt::format("`{}` has no source and no model", name));
}

bool ProgramMachine::has_concrete_arguments(size_t count) {
  const ir::Instruction& call = semantics::next_instruction(member().process);
  if (call.operands.size() <= count) throw Unsupported(call.range.place(), "this call has too few arguments");
  for (size_t i = 0; i < count; ++i) {
    const semantics::Value value = argument(i);
    interpreter_.announce_use(member().process, value, semantics::Use::Argument);
    if (!value.is_symbolic) continue;
    choose_value({semantics::Stop::Reason::NeedsValue, &call, value.term(), call.operands[i + 1]});
    return false;
  }
  return true;
}

void ProgramMachine::note(std::string action) {
  if (rules.is_concrete)
    record({.instruction = &semantics::next_instruction(member().process), .action = std::move(action)});
}

void ProgramMachine::fail(const std::string& message) {
  Actor actor = describe_actor(module_, member().process);
  Finding finding{{Kind::Assertion, message, {{actor.place, actor.name + " calls it" + with_variables(actor)}}}};
  finding.witness.actors.push_back(std::move(actor));
  report_last(std::move(finding));
}

// A process that blocks inside a block gives the lock up, and takes it again when it resumes.
void ProgramMachine::enter_atomic(bool is_resumed) {
  const bool holds_lock = member().atomic_depth > 0 && member().state != semantics::Member::State::Stepping;
  if (is_resumed && holds_lock) {
    world_->is_refused = world_->only_tests && !has_plain_code_pending();
    leave_atomic();
    if (rules.is_concrete && world_->trail->back().process == running_)
      world_->trail.edit().back().action = "is blocked";
  }
  if (is_resumed || !holds_lock) {
    if (!takes_step()) return;
    acquire_lock(running_.member);
    note("takes an atomic step");
    world_->only_tests = !is_resumed;
  } else {
    world_->only_tests &= world_->accesses == 0;
  }
  if (!is_resumed) ++member().atomic_depth;
  finish_call();
}

void ProgramMachine::acquire_lock(uint32_t member) {
  world_->races.order.read_atomically(agent_of(0, member), kAtomicLock, kLockOrder, ir::Space::Global);
}

void ProgramMachine::leave_atomic() {
  world_->races.order.write_atomically(race_check_.agent, kAtomicLock, kLockOrder, ir::Space::Global, true);
}

void ProgramMachine::wait_for_processes(bool has_list) {
  if (!has_concrete_arguments(has_list ? 2 : 1)) return;
  const uint64_t spawned = world_->processes.groups[0]->members.size();
  if (unfinished_launch() != nullptr && unfinished_launch()->is_spawning()) {
    member().state = semantics::Member::State::Waiting;
    return require_settled_launch();
  }
  if (has_list && argument(1).bits > INT32_MAX) return fail("`$waitall` is given a negative count");
  for (uint64_t i = 0; i < (has_list ? argument(1).bits : 1); ++i) {
    const semantics::Value slot = semantics::Value::pointer(argument(0).object, argument(0).bits + 8 * i);
    const semantics::Value handle =
        has_list ? interpreter_.load(memory(), member().process, slot, ir::Scalar::I64) : argument(0);
    interpreter_.announce_use(member().process, handle, semantics::Use::Argument);
    if (is_work_item(handle)) {
      await_work_item(handle.bits);
    } else if (handle.is_symbolic || handle.bits > spawned) {
      return fail("this waits for a `$proc` that names no process");
    }
  }
  member().state = semantics::Member::State::Waiting;
  if (member().atomic_depth == 0) return;
  // Inside a block, it gives the lock up only if it has to wait.
  if (try_to_end_wait(running_.member)) {
    member().state = semantics::Member::State::Running;
  } else {
    leave_atomic();
  }
}

void ProgramMachine::choose_int() {
  if (!has_concrete_arguments(1)) return;
  const int64_t count = ir::to_signed(argument(0).bits, 32);
  if (count <= 0) return fail("`$choose_int` has nothing to choose from");
  if (static_cast<uint64_t>(count) > kMaxChoices) {
    return abandon(place_of_next(),
                   fmt::format("`$choose_int` is followed for up to {} values; use an `$input`", kMaxChoices));
  }
  world_->made_headway = true;
  note("");
  fork(count, [&](World& world, size_t choice) {
    interpreter_.complete(world.processes.edit(running_).process, semantics::Value::of(choice));
    if (rules.is_concrete) world.trail.edit().back().action = fmt::format("chooses {}", choice);
  });
}

// A `$barrier` holds a pointer to its `$gbarrier`.
void ProgramMachine::create_barrier() {
  if (!has_concrete_arguments(3)) return;
  const semantics::Value shared = argument(1);
  if (!interpreter_.announce(memory(), member().process, shared, 8, false))
    return fail("this `$gbarrier` does not exist");
  const uint64_t size = memory().load(context_, shared, ir::Scalar::I64).value.bits;
  if (argument(2).bits >= size)
    return fail(
        fmt::format("place {} is not in a barrier for {} processes", ir::to_signed(argument(2).bits, 32), size));
  const semantics::Value barrier = allocate("a `$barrier`", 8, true);
  memory().store(context_, barrier, ir::Scalar::Pointer, shared, {});
  finish_call(barrier);
}

void ProgramMachine::call_barrier() {
  if (!has_concrete_arguments(is_at_group_barrier(member().process) ? 3 : 1)) return;
  if (member().atomic_depth > 0) return abandon(place_of_next(), "a barrier inside `$atomic` is not modelled");
  if (!memory()[argument(0).object].holds(argument(0).bits, 8)) return fail("this `$barrier` does not exist");
  const semantics::Value shared = interpreter_.load(memory(), member().process, argument(0), ir::Scalar::Pointer);
  if (!memory()[shared.object].holds(shared.bits, 8))
    return fail("the `$gbarrier` of this barrier does not exist any more");
  const uint64_t size = interpreter_.load(memory(), member().process, shared, ir::Scalar::I64).bits;
  const auto& members = world_->processes.groups[0]->members;
  const auto waiting = std::count_if(members.begin(), members.end(),
                                     [&](const auto& other) { return other->iteration == shared.object; });
  if (static_cast<uint64_t>(waiting) >= size) return fail(fmt::format("more than {} processes use this barrier", size));
  if (!agrees_with_waiters(shared.object)) return;
  note("comes to the barrier");
  member().iteration = shared.object;
  member().state = semantics::Member::State::Waiting;
}

bool ProgramMachine::agrees_with_waiters(semantics::ObjectId barrier) {
  for (const auto& other : world_->processes.groups[0]->members) {
    if (other->iteration != barrier) continue;
    if (barrier_arguments(other->process) == barrier_arguments(member().process)) return true;
    Finding finding{{Kind::BarrierDivergence, "processes come to one barrier with different arguments"}};
    for (const semantics::Process* process : {&other->process, &std::as_const(member().process)}) {
      const Actor& actor = finding.witness.actors.emplace_back(describe_actor(module_, *process));
      finding.diagnostic.labels.push_back(
          {actor.place, fmt::format("{} brings the key {}", actor.name, barrier_arguments(*process).second)});
    }
    report_last(std::move(finding));
    return false;
  }
  return true;
}

Channels ProgramMachine::channels_ordered_by(const semantics::Process& waiting) {
  const uint64_t spaces = barrier_arguments(waiting).first;
  return ((spaces & 1) != 0 ? only(Channel::Local) : 0) |
         ((spaces & 2) != 0 ? kAllChannels & ~only(Channel::Local) : 0);
}

void ProgramMachine::mark_as_local() {
  if (!has_concrete_arguments(1)) return;
  if (!memory()[argument(0).object].is_live) return fail("`$local_memory` is given no object");
  memory().edit(argument(0).object).space = ir::Space::Local;
  finish_call();
}

void ProgramMachine::call_math(ir::MathFunction function) {
  const semantics::Frame& frame = member().process.stack.back();
  const ir::Instruction& call = semantics::next_instruction(frame);
  const std::string_view signature = ir::info_of(function).signature;
  std::vector<semantics::Value> operands;
  for (size_t i = 1; i < call.operands.size() && i < signature.size(); ++i) {
    if (ir::is_float((*frame.function)[call.operands[i]].type) == (signature[i] == 'f'))
      operands.push_back(argument(i - 1));
  }
  if (operands.size() + 1 != signature.size()) return abandon(call.range.place(), "this call does not fit <math.h>");
  const auto width = static_cast<uint8_t>(ir::width_of((*frame.function)[call.operands[1]].type));
  const ir::Operation operation{ir::Op::Math, signature[0] == 'f' ? width : uint8_t{32}, width,
                                static_cast<uint16_t>(function)};
  finish_call(context_.apply(operation, operands));
}

semantics::Value ProgramMachine::allocate(std::string name, uint64_t bytes, bool is_zeroed) {
  semantics::Object object{std::move(name)};
  object.origin = semantics::next_instruction(member().process).range;
  object.size = bytes;
  if (!is_zeroed) {
    semantics::TaintId& taint = unset_bytes_[&semantics::next_instruction(member().process)];
    if (taint == 0) taint = context_.add_taint({semantics::Taint::Cause::Unset, object.name, object.origin});
    object.contents = semantics::Contents(semantics::Run::unset(taint));
  }
  return semantics::Value::pointer(memory().add(std::move(object)));
}

void ProgramMachine::move_bytes(bool is_fill) {
  if (!has_concrete_arguments(3)) return;
  const semantics::Value destination = argument(0);
  const uint64_t bytes = argument(2).bits;
  if (!is_fill) {
    interpreter_.copy(memory(), member().process, destination, argument(1), bytes);
  } else if (interpreter_.announce(memory(), member().process, destination, bytes, true)) {
    memory().fill(destination, bytes,
                  {.pattern = std::make_shared<const std::string>(1, static_cast<char>(argument(1).bits))});
  }
  finish_call(destination);
}

// Freeing races with any access that is not ordered before it, as a write does.
void ProgramMachine::release() {
  if (!has_concrete_arguments(1)) return;
  const semantics::Value pointer = argument(0);
  if (!pointer.is_null()) {
    const uint64_t bytes = std::max<uint64_t>(memory()[pointer.object].size.value_or(0), 1);
    if (interpreter_.announce(memory(), member().process, pointer, bytes, true)) memory().release(pointer.object);
  }
  finish_call();
}

}  // namespace clverify::checker
