// Work-items that share a pipe can take its packets in any order, which is too many schedules to search. But suppose
// that a work-item's path depends on the others only through whether its reservations succeed. Then one run on pipes
// with room to spare shows what every work-item asks for as long as none fails, in any schedule.
//   - If that fits in the real pipes, none ever fails.
//   - If not, some reservation fails in every schedule. With one pipe, and one packet at a time, it ends full or empty.
// The packets that were there before are unknown in that run, so it stops if they steer anything.
#include "checker/explorer/pipe_traffic.h"

#include <algorithm>
#include <map>

#include "checker/explorer/grouping.h"
#include "checker/explorer/kernel_machine.h"
#include "checker/explorer/schedule.h"
#include "ir/fold.h"

namespace clverify::checker {
namespace {

using semantics::PipeShape;

constexpr int64_t kFuelForPipeTraffic = 50'000'000;

semantics::Value pipe_counter(semantics::ObjectId pipe, bool of_writes) {
  return semantics::Value::pointer(pipe, of_writes ? sizeof(uint64_t) : 0);
}

// Whether the kernel writes each of its pipes, or else reads it. Empty if it does both to one.
std::map<semantics::ObjectId, bool> pipe_directions(const semantics::Launch& launch) {
  std::map<semantics::ObjectId, bool> writes;
  for (size_t i = 0; i < launch.arguments.size(); ++i) {
    const ir::Type& type = *launch.kernel->parameters[i].variable->type;
    if (type.kind != ir::TypeKind::Pipe) continue;
    const semantics::ObjectId pipe = launch.arguments[i].front().object;
    const bool is_written = type.access == ir::ImageAccess::WriteOnly;
    if (!launch.memory[pipe].pipe || writes.try_emplace(pipe, is_written).first->second != is_written) return {};
  }
  return writes;
}

bool depends_only_on_reservations(const Plan& plan) {
  return !plan.depends_on_sub_group_size &&
         std::none_of(plan.dependence.all.begin(), plan.dependence.all.end(), [&](ir::ValueId id) {
           const ir::Instruction& instruction = plan.kernel[id];
           const bool asks_pipe = instruction.op == ir::Op::Pipe && instruction.as<ir::PipeOp>() >= ir::PipeOp::Packets;
           const bool sees_others = instruction.op == ir::Op::Atomic || instruction.flags.is_volatile;
           return (asks_pipe || sees_others) && plan.relevant.contains[id] && plan.dependence.is_used(id);
         });
}

bool reserves_single_packets(const Plan& plan) {
  return std::all_of(plan.dependence.all.begin(), plan.dependence.all.end(), [&](ir::ValueId id) {
    const ir::Instruction& instruction = plan.kernel[id];
    return instruction.op != ir::Op::Pipe || instruction.as<ir::PipeOp>() > ir::PipeOp::ReserveWrite ||
           ir::constant_of(plan.kernel, instruction.operands[1]) == 1U;
  });
}

void give_room(semantics::Context& context, semantics::Memory& memory, const PipeTraffic::Counts& counts, bool writes,
               uint64_t spare) {
  semantics::Object& object = memory.edit(counts.pipe);
  PipeShape& shape = object.pipe.value();
  shape.capacity += spare;
  object.size = PipeShape::kHeaderBytes + shape.capacity * shape.packet_bytes;
  object.contents.fill({PipeShape::kHeaderBytes, *object.size},
                       semantics::Run::unknown(context.add_unknown(object.name, false)));
  if (!writes)
    memory.store(context, pipe_counter(counts.pipe, true), ir::Scalar::I64,
                 semantics::Value::of(counts.written + spare), {});
}

}  // namespace

void PipeTraffic::apply(semantics::Context& context, semantics::Memory& memory) const {
  for (const Counts& counts : pipes) {
    memory.store(context, pipe_counter(counts.pipe, false), ir::Scalar::I64, semantics::Value::of(counts.read), {});
    memory.store(context, pipe_counter(counts.pipe, true), ir::Scalar::I64, semantics::Value::of(counts.written), {});
  }
}

std::optional<PipeTraffic> count_pipe_traffic(semantics::Context& context, const semantics::Launch& launch) {
  const std::map<semantics::ObjectId, bool> directions = pipe_directions(launch);
  if (directions.empty()) return std::nullopt;
  semantics::Launch roomy = launch;
  if (!launch.range.is_fixed() && !depends_on_groups(*launch.kernel)) roomy.range = in_groups_of_one(launch.range);
  if (!roomy.range.is_fixed()) return std::nullopt;
  const Plan plan(roomy);
  if (!depends_only_on_reservations(plan)) return std::nullopt;
  const bool can_saturate = directions.size() == 1 && reserves_single_packets(plan);

  PipeTraffic traffic;
  for (const auto& [pipe, writes] : directions) {
    const semantics::Value read = launch.memory.load(context, pipe_counter(pipe, false), ir::Scalar::I64).value;
    const semantics::Value written = launch.memory.load(context, pipe_counter(pipe, true), ir::Scalar::I64).value;
    if (read.is_symbolic || written.is_symbolic) return std::nullopt;
    // One spare packet shows a failure, and lets a loop that drains the pipe end.
    const uint64_t spare = can_saturate ? 1 : uint64_t{1} << 32;
    give_room(context, roomy.memory, traffic.pipes.emplace_back(PipeTraffic::Counts{pipe, read.bits, written.bits}),
              writes, spare);
  }

  KernelMachine machine(context, roomy, plan, {.kinds = {}, .is_concrete = true, .checks_safety = false});
  machine.fuel = kFuelForPipeTraffic;
  Schedule schedule(machine, machine.first_world(), 64);
  traffic.never_fails = true;
  for (uint64_t group = 0; group < machine.group_count() && traffic.never_fails; ++group) {
    machine.start_group(schedule.world, group);
    traffic.never_fails = schedule.run() == Schedule::End::Finished;
  }
  if (machine.obstacle || machine.needs_lazy_contents) return std::nullopt;

  for (PipeTraffic::Counts& counts : traffic.pipes) {
    const bool writes = directions.at(counts.pipe);
    const uint64_t limit = writes ? counts.read + launch.memory[counts.pipe].pipe.value().capacity : counts.written;
    const uint64_t wanted =
        schedule.world.processes.memory.load(context, pipe_counter(counts.pipe, writes), ir::Scalar::I64).value.bits;
    if (wanted > limit ? !can_saturate : !traffic.never_fails) return std::nullopt;
    traffic.never_fails = wanted <= limit;
    (writes ? counts.written : counts.read) = std::min(wanted, limit);
  }
  return traffic;
}

}  // namespace clverify::checker
