// The interpreter runs a machine until it stops for something: a model, a symbolic value, the start of a block.
// Branching on symbolic values is in executor_branches.cpp; starting and ending are in executor_process.cpp.
#include "checker/host/executor.h"

#include <fmt/format.h>

#include "checker/checks/fault_checks.h"
#include "checker/host/host_call.h"
#include "checker/host/symbolic_access.h"

namespace clverify::checker::host {
namespace {

using Reason = semantics::Stop::Reason;

constexpr Steps kStepsWorthSummarising = 60'000;
constexpr size_t kTermsAlwaysAllowed = 500'000;  // each takes about 150 bytes
constexpr size_t kLoopStepsPerTermAllowed = 200;

}  // namespace

Executor::Executor(Session& session, const HostInputs& inputs, Diligence diligence)
    : session_(session),
      diligence_(diligence),
      pacer_(session,
             [this](Machine machine) {
               const Scoped strays(strays_, strays_);
               advance(std::move(machine), {});
             }),
      recurrences_(session) {
  paths_.push_back({start(inputs), models::opencl::Runtime(session.device, inputs.device_profile)});
  session_.device.launches.fuel = diligence.launch_steps;
  pacer_.spares_unknowns = diligence.spares_unknowns;
  set_diligence();
}

void Executor::set_diligence() {
  const bool computes = session_.evidence.api_calls <= diligence_.api_calls;
  pacer_.patience = std::max(computes ? diligence_.loop_steps : 0, kStepsWorthSummarising);
  if (session_.evidence.api_calls >= diligence_.api_calls) session_.device.launches.fuel = 0;
}

void Executor::run() {
  try {
    while (!paths_.empty()) {
      Path path = std::move(paths_.back());
      paths_.pop_back();
      session_.runtime = &path.runtime;
      session_.device.launches.start_path();
      advance(std::move(path.machine), {});
    }
  } catch (const OutOfTime&) {
    session_.evidence.doubts.push_back(
        {.label = out_of_time_.value_or(Label{{}, OutOfTime().what()}), .is_final = true});
  }
  if (closed_loop_ && !has_ended_ && !out_of_time_) {
    session_.evidence.doubts.push_back(
        {.label = {*closed_loop_, "this loop never ends, so what follows it is not checked"}, .is_final = true});
  }
  session_.evidence.close();
}

// Returns the machines that come to the join. The others have ended, or gone to a trial or to paths of their own.
std::vector<Machine> Executor::advance(Machine machine, const Join& join) {
  std::vector<Machine> arrived;
  std::vector<Machine> running;
  running.push_back(std::move(machine));
  while (!running.empty()) {
    Machine next = std::move(running.back());
    running.pop_back();
    for (Machine& successor : proceed(next, join, arrived)) {
      if (session_.nesting == 0) {
        successor.writes.clear();
        successor.has_lost_writes = false;
      }
      if (session_.nesting == 0 && !running.empty()) {
        fork(std::move(successor));
      } else {
        running.push_back(std::move(successor));
      }
    }
  }
  return arrived;
}

std::vector<Machine> Executor::proceed(Machine& machine, const Join& join, std::vector<Machine>& arrived) {
  while (true) {
    session_.machine = &machine;
    Successors successors;
    try {
      try {
        successors = machine.has_arrived ? arrive(machine, join, arrived) : run_to_stop(machine, join);
      } catch (const NeedsValue& need) {
        successors = enumerate(machine, need.term, join);
      }
    } catch (const ProgramEnds&) {
      machine.process.stack.clear();
    } catch (const Unsupported& reason) {
      session_.machine = &machine;
      session_.obstruct({reason.place(), reason.what()});
      machine.process.stack.clear();
      machine.is_cut_short = true;
    } catch (const OutOfTime&) {
      if (!machine.process.is_finished()) out_of_time_ = where_time_ran_out(machine);
      throw;
    }
    if (successors) return std::move(*successors);
  }
}

Executor::Successors Executor::arrive(Machine& machine, const Join& join, std::vector<Machine>& arrived) {
  const ir::Function& function = *machine.frame().function;
  const ir::ControlFlow& flow = session_.flows.of(function);
  const ir::BlockId block = machine.instruction().block;
  const size_t depth = machine.process.stack.size();
  if (Trial* trial = session_.trial; trial != nullptr && trial->depth == depth) {
    const bool continues = block == flow.loops[trial->loop].header;
    if (continues || !flow.contains(trial->loop, block)) {
      (continues ? trial->continuing : trial->leaving).push_back(std::move(machine));
      ++strays_;
      return Successors(std::in_place);
    }
  }
  if (join == Join{&function, depth, block}) {
    arrived.push_back(std::move(machine));
    return Successors(std::in_place);
  }
  machine.has_arrived = false;
  const uint32_t loop = flow.loop_of[block];
  if (loop == ir::kNone || flow.loops[loop].header != block || !flow.is_reducible) return std::nullopt;
  return arrive_at_header(machine, loop, join);
}

Executor::Successors Executor::arrive_at_header(Machine& machine, uint32_t loop, const Join& join) {
  const ir::Function& function = *machine.frame().function;
  const ir::BlockId header = machine.instruction().block;
  const bool is_restless = session_.trial == nullptr && recurrences_.is_restless(machine);
  if (is_restless && session_.nesting != 0) {
    machine.has_arrived = true;
    return fork(std::move(machine));
  }
  if (is_restless && recurrences_.is_covered(machine)) {
    closed_loop_ = machine.instruction().range.place();
    return Successors(std::in_place);
  }
  std::optional<Alternatives> results = is_restless ? std::nullopt : pacer_.at_header(machine, loop);
  if (!results) return std::nullopt;
  const size_t depth = machine.process.stack.size();
  Join after{&function, depth, header};
  while (after.depth == depth && session_.flows.of(function).contains(loop, after.block)) {
    after = join_after(machine, depth, after.block);
  }
  return rejoin(machine, std::move(*results), after, join);
}

Executor::Successors Executor::run_to_stop(Machine& machine, const Join& join) {
  if (machine.process.is_finished()) return return_from_process(machine);
  if (session_.trial != nullptr) {
    pacer_.enforce_budget();
  } else {
    pacer_.review(machine);
    if (terms_made_ > std::max(kTermsAlwaysAllowed, diligence_.loop_steps / kLoopStepsPerTermAllowed)) {
      give_up(machine, {machine.instruction().range.place(),
                        "the host computes too much with unknown values here, in code that cannot be summarised"});
    }
  }
  session_.interpreter.stops_at_every_block = session_.nesting != 0;
  const int64_t full = pacer_.fuel();
  int64_t fuel = full;
  const size_t terms_before = session_.terms.size();
  const semantics::Stop stop = session_.interpreter.run(machine.memory, machine.process, fuel);
  session_.count_steps(full - fuel);
  terms_made_ += session_.terms.size() - terms_before;
  switch (stop.reason) {
    case Reason::Finished:
    case Reason::OutOfFuel:
      return std::nullopt;
    case Reason::Breakpoint:
      machine.has_arrived = true;
      return std::nullopt;
    case Reason::External:
      return call_external(machine);
    case Reason::NeedsValue:
      return give_value(machine, stop, join);
    case Reason::Assumes:
      return assume(machine, stop.term);
    case Reason::Shared:
      if (stop.instruction->op == ir::Op::Load || stop.instruction->op == ir::Op::Store)
        return access_volatile(machine);
      break;
    case Reason::Synchronises:
      break;
  }
  throw Unsupported(stop.instruction->range.place(), "atomics and synchronisation have no model in a host");
}

Executor::Successors Executor::assume(Machine& machine, Term condition) {
  ++strays_;
  if (session_.trial != nullptr) session_.trial->may_not_end = true;
  if (!is_feasible(machine, condition, smt::Effort::Brief)) {
    if (machine.is_certain && session_.trial == nullptr) {
      throw InputError(machine.instruction().range.place(), "this assumption cannot hold");
    }
    return Successors(std::in_place);
  }
  machine.facts.push_back(condition);
  machine.is_certain = false;
  session_.interpreter.complete(machine.process);
  return std::nullopt;
}

Executor::Successors Executor::give_value(Machine& machine, const semantics::Stop& stop, const Join& join) {
  const ir::Instruction& instruction = *stop.instruction;
  const Value value = session_.settled(session_.context.value_of(stop.term));
  if (!value.is_symbolic) {
    semantics::Interpreter::decide(machine.process, stop, value.bits);
    return std::nullopt;
  }
  switch (instruction.op) {
    case ir::Op::Select: {
      const Value then = semantics::operand(machine.process, 1);
      const Value otherwise = semantics::operand(machine.process, 2);
      if (then.object != otherwise.object) return branch(machine, stop, join);
      session_.blur();
      session_.interpreter.complete(machine.process,
                                    session_.context.select(ir::width_of(instruction.type), value, then, otherwise));
      return std::nullopt;
    }
    case ir::Op::Branch:
      return branch(machine, stop, join);
    case ir::Op::Check:
      session_.suspect(instruction.as<Kind>(), session_.terms.negate(stop.term), [&] {
        const Kind kind = instruction.as<Kind>();
        return fmt::format("`{}` may {}", instruction.range.text(),
                           kind == Kind::DivisionByZero ? "divide by zero"
                           : kind == Kind::OutOfBounds  ? "be out of bounds"
                                                        : "fail");
      });
      session_.interpreter.complete(machine.process);
      return std::nullopt;
    case ir::Op::Load:
    case ir::Op::Store:
    case ir::Op::Copy:
    case ir::Op::Fill:
      access(machine);
      return std::nullopt;
    default:
      throw NeedsValue{stop.term};
  }
}

void Executor::access(Machine& machine) {
  const ir::Instruction& instruction = machine.instruction();
  const auto operand = [&](size_t index) { return semantics::operand(machine.process, index); };
  Value result;
  if (instruction.op == ir::Op::Load) {
    result = load_anywhere(session_, operand(0), instruction.type);
  } else if (instruction.op == ir::Op::Store) {
    store_anywhere(session_, operand(0), (*machine.frame().function)[instruction.operands[1]].type, operand(1));
  } else {
    (instruction.op == ir::Op::Copy ? copy_anywhere : fill_anywhere)(session_, operand(0), operand(1), operand(2));
  }
  session_.interpreter.complete(machine.process, result);
}

Executor::Successors Executor::call_external(Machine& machine) {
  const ir::Function& callee = *session_.interpreter.function_at(semantics::operand(machine.process, 0));
  if (models::opencl::Runtime::provides(callee.name)) {
    if (session_.trial != nullptr) throw CannotSummarise();
    if (session_.nesting != 0) {
      if (diligence_.is_first || !session_.inputs.fixed().empty()) recurrences_.on_fork(machine);
      return fork(std::move(machine));
    }
    call_api(machine, callee);
    return std::nullopt;
  }
  const auto [model, is_new] = models_.try_emplace(&callee);
  if (is_new) model->second = models::libc::find_model(callee.name);
  HostCall(session_, callee).perform(model->second);
  return std::nullopt;
}

// Ends the attempt, and leaves the rest to one that computes more.
void Executor::give_up(Machine& machine, Label reason) {
  if (!std::exchange(has_given_up_, true))
    session_.evidence.doubts.push_back(
        {.label = std::move(reason), .is_lazy = true, .api_calls = session_.evidence.api_calls});
  paths_.clear();
  machine.is_cut_short = true;
  throw ProgramEnds();
}

void Executor::call_api(Machine& machine, const ir::Function& callee) {
  if (++session_.evidence.api_calls % 1024 == 0) session_.context.deadline.enforce();
  recurrences_.on_api_call(machine, diligence_.is_first);
  set_diligence();
  // The runtime may still use the variables of `main` when that has returned.
  semantics::Process& main = machine.interrupted ? *machine.interrupted : machine.process;
  main.stack.front().allocations.clear();
  HostCall call(session_, callee);
  const SourceRange site = call.range();
  call.complete(session_.runtime->call(call));
  // An attempt that cannot be the last need not go on.
  const bool may_be_last = !diligence_.is_first && !diligence_.spares_unknowns && session_.inputs.fixed().empty();
  if (session_.evidence.awaits_contents && !may_be_last) {
    give_up(machine, {site.place(), "what follows this launch is not checked"});
  }
  follow_stall(machine, site);
  start_next_callback(machine);
  pacer_.rest();
}

Executor::Successors Executor::access_volatile(Machine& machine) {
  const ir::Instruction& instruction = machine.instruction();
  const ir::Function& function = *machine.frame().function;
  const bool writes = instruction.op == ir::Op::Store;
  const ir::Scalar type = writes ? function[instruction.operands[1]].type : instruction.type;
  const Value pointer = semantics::operand(machine.process, 0);
  if (!machine.memory[pointer.object].holds(pointer.bits, ir::size_of(type)) ||
      !session_.runtime->is_flag_access(machine.memory, pointer, writes)) {
    session_.interpreter.step(machine.memory, machine.process);
    return std::nullopt;
  }
  if (session_.trial != nullptr) throw CannotSummarise();
  if (session_.nesting != 0) return fork(std::move(machine));
  HostCall call(session_, function);
  if (writes) session_.runtime->store_flag(call, pointer, type, semantics::operand(machine.process, 1));
  call.complete(writes ? Value{} : session_.runtime->load_flag(call, pointer, type));
  follow_stall(machine, instruction.range);
  return std::nullopt;
}

void Executor::follow_stall(Machine& machine, SourceRange site) {
  const models::opencl::Stall stall = session_.runtime->stall();
  if (stall == models::opencl::Stall::None || !recurrences_.on_stall(machine, stall, diligence_.is_first)) return;
  session_.report({{Kind::Deadlock,
                    "the host polls for ever: the event waits for a user event that only the host can complete",
                    {{site.place(), "the host polls here"}},
                    {{"help", "call `clSetUserEventStatus` on the user event first"}}},
                   {.actors = {describe_actor(session_.module, machine.process)}}});
  machine.is_cut_short = true;
  throw ProgramEnds();
}

Label Executor::where_time_ran_out(const Machine& machine) {
  const ir::ControlFlow& flow = session_.flows.of(*machine.frame().function);
  const ir::Instruction& instruction = machine.instruction();
  const std::string calls = fmt::format("after {} OpenCL calls", session_.evidence.api_calls);
  if (flow.loop_of[instruction.block] == ir::kNone) {
    return {instruction.range.place(), fmt::format("the time limit ran out here, {}; raise `--timeout`", calls)};
  }
  return {instruction.range.place(),
          fmt::format("the time limit ran out in this loop, {}; if the loop does end, raise `--timeout`", calls)};
}

}  // namespace clverify::checker::host
