#include "checker/story/stage.h"

#include "checker/program/as_kernel.h"
#include "frontend/frontend.h"
#include "ir/passes.h"
#include "semantics/collectives.h"
#include "support/error.h"

namespace clverify::checker {
namespace {

constexpr int64_t kStageFuel = 10'000'000;
constexpr int64_t kFuelForAccess = 10;
constexpr uint64_t kMaxStagedGroupSize = 4096;

// The interpreter stops before each volatile access of shared memory.
semantics::Launch with_every_access_watched(semantics::Launch launch) {
  auto kernel = std::make_shared<ir::Function>(*launch.kernel);
  for (ir::Instruction& instruction : kernel->instructions) {
    if (instruction.op == ir::Op::Load || instruction.op == ir::Op::Store) instruction.flags.is_volatile = true;
  }
  launch.kernel = std::move(kernel);
  return launch;
}

[[noreturn]] void leave_stage() { throw Unsupported({}, "this run cannot be shown step by step"); }

}  // namespace

Stage::Stage(semantics::Context& context, semantics::Launch concrete)
    : launch_(with_every_access_watched(std::move(concrete))),
      interpreter_(context, *launch_.module),
      spawner_(launch_, interpreter_),
      fuel_(kStageFuel) {
  interpreter_.grid = semantics::Grid::of(launch_.range);
  for (const ir::Instruction& instruction : launch_.kernel->instructions) {
    if (instruction.op == ir::Op::Return) interpreter_.set_breakpoint(*launch_.kernel, instruction.block, true);
  }
}

uint32_t Stage::start_group(semantics::Processes& processes, const semantics::Triple& group) {
  if (spawner_.group_size() > kMaxStagedGroupSize) leave_stage();
  const uint32_t slot = spawner_.add_group(processes, spawner_.index_of(group));
  for (uint32_t member = 0; member < processes.groups[slot]->members.size(); ++member) {
    spawner_.spawn(processes, {slot, member});
  }
  return slot;
}

const ir::Instruction* Stage::advance(semantics::Processes& processes, semantics::ProcessId id) {
  using enum semantics::Stop::Reason;
  while (processes[id].can_run()) {
    semantics::Member& member = processes.edit(id);
    const ir::BlockId block = semantics::next_instruction(member.process).block;
    const semantics::Stop stop = interpreter_.run(processes.memory, member.process, fuel_);
    if (stop.reason == Breakpoint) continue;
    if (stop.reason == Finished) {
      last_return_ = (*launch_.kernel)[launch_.kernel->blocks[block].instructions.back()].range;
      member.state = semantics::Member::State::Finished;
    } else if (stop.reason == Synchronises && stop.instruction->op != ir::Op::Other) {
      member.state = semantics::Member::State::Waiting;
    } else if (stop.reason != Shared || stop.instruction->op == ir::Op::Pipe) {
      leave_stage();
    } else if (stop.instruction->op == ir::Op::Fence) {
      perform_access(processes, id);
    } else {
      return stop.instruction;
    }
  }
  return nullptr;
}

void Stage::perform_access(semantics::Processes& processes, semantics::ProcessId id) {
  fuel_ -= kFuelForAccess;
  if (fuel_ <= 0 || interpreter_.step(processes.memory, processes.edit(id).process)) leave_stage();
}

void Stage::run_until_it_waits(semantics::Processes& processes, semantics::ProcessId id) {
  while (advance(processes, id) != nullptr) perform_access(processes, id);
}

bool Stage::meet(semantics::Processes& processes, uint32_t slot) {
  const semantics::Team everyone = processes.groups[slot]->everyone();
  if (meet(processes, slot, everyone, ir::Scope::WorkGroup)) return true;
  const auto size = static_cast<unsigned>(semantics::Grid::of(launch_.range).sub_group_size.bits);
  bool has_met = false;
  for (uint32_t first = 0; first < everyone.end; first += size) {
    if (meet(processes, slot, processes.groups[slot]->sub_group_of(first, size), ir::Scope::SubGroup)) has_met = true;
  }
  return has_met;
}

bool Stage::meet(semantics::Processes& processes, uint32_t slot, semantics::Team team, ir::Scope scope) {
  if (!processes.groups[slot]->has_met(team, scope)) return false;
  semantics::Group& group = processes.edit_group(slot);
  const semantics::Process& first = group.members[team.begin]->process;
  const ir::Op op = semantics::next_instruction(first).op;
  std::vector<semantics::Value> results(team.size(), semantics::Value::of(1));
  if (op == ir::Op::Collective) results = semantics::collective_results(interpreter_.context(), group, team);
  if (op == ir::Op::AsyncCopy) semantics::perform_async_copy(interpreter_, processes.memory, first, fuel_);
  for (uint32_t index = 0; index < team.size(); ++index) {
    semantics::Member& member = group.edit(team.begin + index);
    interpreter_.complete(member.process, results[index]);
    member.state = semantics::Member::State::Running;
  }
  return true;
}

semantics::Launch launch_of(semantics::Context& context, const WitnessLaunch& witness) {
  const auto module = witness.is_spawned()
                          ? as_kernel_module(frontend::compile(ir::Language::Cvl, witness.program, context.deadline))
                          : frontend::compile(ir::Language::OpenClC, witness.program, context.deadline);
  auto kernel = std::make_shared<const ir::Function>(
      ir::flatten(*module, *module->find_function(witness.kernel), context.deadline));
  semantics::Launch launch = semantics::Launch::open(context, module, std::move(kernel));
  for (size_t d = 0; d < 3; ++d) {
    launch.range.global_size[d] = witness.global_size[d];
    launch.range.local_size[d] = witness.local_size[d];
    launch.range.offset[d] = witness.offset[d];
  }
  launch.range.dimensions = witness.dimensions;
  launch.range.sub_group_size = witness.sub_group_size;
  launch.range.complete();

  std::map<size_t, semantics::ObjectId> objects;
  for (size_t index = 0; index < witness.arguments.size(); ++index) {
    const WitnessArgument& argument = witness.arguments[index];
    std::vector<semantics::Value>& lanes = launch.arguments[index];
    if (!argument.buffer) {
      for (size_t lane = 0; lane < lanes.size(); ++lane) {
        lanes[lane] = semantics::Value::of(lane < argument.lanes.size() ? argument.lanes[lane] : 0);
      }
      continue;
    }
    const semantics::ObjectId id = objects.try_emplace(*argument.buffer, lanes.front().object).first->second;
    lanes = {semantics::Value::pointer(id, argument.offset)};
    const WitnessBuffer& buffer = witness.buffers[*argument.buffer];
    semantics::Object& object = launch.memory.edit(id);
    object.name = buffer.name;
    object.image = buffer.image;
    if (!buffer.size_was_open) object.size = buffer.size;
    if (object.space == ir::Space::Local) continue;
    object.contents = semantics::Contents();
    for (const WitnessBuffer::Chunk& chunk : buffer.chunks) object.contents.write_bytes(chunk.offset, chunk.bytes);
  }
  return launch;
}

}  // namespace clverify::checker
