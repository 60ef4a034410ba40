#include "checker/explorer/plan.h"

#include <algorithm>
#include <utility>

#include "checker/checks/happens_before.h"
#include "checker/explorer/liveness.h"
#include "ir/fold.h"

namespace clverify::checker {
namespace {

// The operands whose values decide where the instruction accesses memory, or what happens next.
size_t count_steering_operands(const ir::Instruction& instruction) {
  switch (instruction.op) {
    case ir::Op::Load:
    case ir::Op::Store:
    case ir::Op::Atomic:
    case ir::Op::Check:
      return 1;
    case ir::Op::Copy:
    case ir::Op::Fill:
    case ir::Op::Pipe:
    case ir::Op::AsyncCopy:
    case ir::Op::WaitEvent:
    case ir::Op::Assume:
    case ir::Op::Branch:
      return instruction.operands.size();
    default:
      return 0;
  }
}

bool is_volatile_access(const ir::Instruction& instruction) {
  return instruction.flags.is_volatile && !instruction.flags.is_ghost &&
         (instruction.op == ir::Op::Load || instruction.op == ir::Op::Store);
}

// Updates of one class commute. Class 0 commutes with nothing.
unsigned commuting_class(const ir::Instruction& atomic) {
  const auto op = atomic.as<ir::AtomicOp>();
  if (op < ir::AtomicOp::Add) return 0;
  return static_cast<unsigned>(op == ir::AtomicOp::Sub ? ir::AtomicOp::Add : op) << 8 | ir::width_of(atomic.type);
}

// Where a pointer leads, if it is an argument plus constants.
std::optional<semantics::Location> fixed_target(const semantics::Launch& launch, ir::ValueId pointer) {
  const ir::Function& kernel = *launch.kernel;
  uint64_t displacement = 0;
  for (; kernel[pointer].op == ir::Op::PointerAdd; pointer = kernel[pointer].operands[0]) {
    const std::optional<uint64_t> bytes = ir::constant_of(kernel, kernel[pointer].operands[1]);
    if (!bytes) return std::nullopt;
    displacement += *bytes;
  }
  for (size_t i = 0; i < launch.arguments.size(); ++i) {
    semantics::Value argument = launch.arguments[i].front();
    if (kernel.parameters[i].values.front() != pointer || argument.is_symbolic) continue;
    argument.bits += displacement;
    return launch.memory.locate(argument);
  }
  return std::nullopt;
}

}  // namespace

Plan::Plan(const semantics::Launch& launch, bool are_stores_relevant)
    : kernel(*launch.kernel),
      follows_stored_values(are_stores_relevant),
      dependence(kernel, &launch),
      wait_loops(find_wait_loops(dependence)),
      roles_(kernel.instructions.size()) {
  classify_assumptions(launch);
  find_relevant();
  survey();
  const Regions contested = find_contested();
  const Regions racy = find_racy();
  for (const ir::ValueId id : dependence.all) {
    const ir::Instruction& instruction = kernel[id];
    const Regions touched = dependence.touches(instruction) & kSharedRegions;
    const bool may_be_visible =
        instruction.op == ir::Op::Atomic || instruction.op == ir::Op::Pipe || is_volatile_access(instruction);
    Role& role = roles_[id];
    role.is_tracked = (touched & racy) != 0;
    role.is_visible = may_be_visible && (touched & contested) != 0;
    role.is_local = touched != 0 && (touched & ~kLocalRegions) == 0;
    role.may_repeat = !dependence.flow.is_reducible || dependence.flow.loop_of[instruction.block] != ir::kNone;
    has_visible_steps |= role.is_visible;
    groups_interact |= role.is_visible && !role.is_local;
  }
  for (const WaitLoop& loop : wait_loops) {
    for (const ir::ValueId poll : loop.polls) {
      for (const ir::ValueId writer : dependence.writers) {
        groups_interact |=
            (dependence.reads(kernel[poll]) & dependence.writes(kernel[writer]) & kSharedRegions & ~kLocalRegions) != 0;
      }
    }
  }
  find_counted_loops();
  find_objects(launch, contested);
}

bool Plan::depends_on_data(bool starts_free) const {
  Regions data = relevant.reads & ~kLocalRegions;
  for (const auto& [object, free] : free_values) data &= starts_free ? ~dependence.region_of(object) : data;
  return data != 0;
}

bool Plan::is_same_for_all(ir::ValueId value) const {
  const Slice slice = dependence.slice(std::array{value}, {.ghosts_read_launch = true});
  return std::none_of(slice.values.begin(), slice.values.end(), [&](ir::ValueId id) {
    return asks_local_id(kernel[id]) || asks_group_id(kernel[id]) ||
           (dependence.writes(kernel[id]) & kSharedRegions) != 0;
  });
}

// An assumption is about the launch if it depends on nothing that the run changes.
void Plan::classify_assumptions(const semantics::Launch& launch) {
  std::vector<ir::ValueId> assumptions;
  for (const ir::ValueId id : dependence.all) {
    if (kernel[id].op != ir::Op::Assume) continue;
    const bool is_requirement = kernel[id].as<ir::Assumption>() == ir::Assumption::Requires;
    const Slice slice = dependence.slice(std::array{id}, {.ghosts_read_launch = is_requirement});
    roles_[id].is_at_launch = std::none_of(slice.values.begin(), slice.values.end(), [&](ir::ValueId part) {
      const ir::Instruction& instruction = kernel[part];
      return (dependence.writes(instruction) & kSharedRegions) != 0 || instruction.op == ir::Op::Atomic ||
             instruction.op == ir::Op::Collective || (dependence.reads(instruction) & kLocalRegions) != 0;
    });
    if (roles_[id].is_at_launch) assumptions.push_back(id);
    roles_[id].is_late = is_requirement && std::any_of(slice.values.begin(), slice.values.end(), [&](ir::ValueId part) {
                           return kernel[part].flags.is_ghost && (dependence.reads(kernel[part]) & kSharedRegions) != 0;
                         });
    for (const ir::ValueId part : slice.values) {
      if (roles_[id].is_at_launch || (is_requirement && kernel[part].flags.is_ghost))
        note_required(launch, kernel[part]);
    }
  }
  if (assumptions.empty()) return;
  const Slice all = dependence.slice(assumptions, {.ghosts_read_launch = true});
  assumptions_only = std::make_shared<const ir::Function>(keep_only(*launch.module, dependence, all));
}

void Plan::note_required(const semantics::Launch& launch, const ir::Instruction& read) {
  const auto target = read.op == ir::Op::Load ? fixed_target(launch, read.operands[0]) : std::nullopt;
  if (target) {
    required_bytes_[target->object].push_back({target->offset, target->offset + ir::size_of(read.type)});
  } else {
    required_ |= dependence.reads(read);
  }
}

void Plan::find_relevant() {
  std::vector<ir::ValueId> seeds;
  for (const ir::ValueId id : dependence.all) {
    const ir::Instruction& instruction = kernel[id];
    if (roles_[id].is_at_launch) continue;
    const auto& operands = instruction.operands;
    seeds.insert(seeds.end(), operands.begin(),
                 operands.begin() + static_cast<ptrdiff_t>(count_steering_operands(instruction)));
    if (instruction.op == ir::Op::Collective && operands.size() > 1) seeds.push_back(operands[1]);
    // Whether a compare-exchange writes decides what it races with.
    if (instruction.op == ir::Op::Atomic && instruction.as<ir::AtomicOp>() == ir::AtomicOp::CompareExchange)
      seeds.push_back(id);
  }
  Regions stored = 0;
  for (const ir::ValueId id : dependence.writers) {
    if (!follows_stored_values || kernel[id].op == ir::Op::Atomic) continue;
    stored |= dependence.writes(kernel[id]) & kSharedRegions;
    if ((dependence.writes(kernel[id]) & kSharedRegions) != 0) seeds.push_back(id);
  }
  relevant = dependence.slice(seeds);
  relevant.reads |= stored;
}

void Plan::survey() {
  bool any_acquires = false;
  bool any_releases = false;
  bool has_atomics = false;
  for (const ir::ValueId id : dependence.all) {
    const ir::Instruction& instruction = kernel[id];
    const ir::Sync& sync = instruction.sync;
    const bool is_wide_barrier = instruction.op == ir::Op::Barrier && sync.scope > sync.participants;
    const bool has_order = instruction.op == ir::Op::Atomic || instruction.op == ir::Op::Fence;
    any_acquires |= is_wide_barrier || (has_order && (acquires(sync.order) || acquires(sync.failure_order)));
    any_releases |= is_wide_barrier || (has_order && releases(sync.order));
    has_atomics |= instruction.op == ir::Op::Atomic;
    has_fences |= is_wide_barrier || instruction.op == ir::Op::Fence;
    has_meetings |= is_meeting(instruction.op);
    has_sub_group_sync |= (has_order && sync.scope == ir::Scope::SubGroup) ||
                          (is_meeting(instruction.op) && sync.participants == ir::Scope::SubGroup);
    depends_on_sub_group_size |=
        has_sub_group_sync || (instruction.op == ir::Op::WorkItem &&
                               instruction.as<ir::WorkItemQuery>() == ir::WorkItemQuery::MaxSubGroupSize);
    depends_on_group_id |= relevant.contains[id] && asks_group_id(instruction);
  }
  hands_over = has_atomics && any_acquires && any_releases;
  has_fences &= hands_over;
}

// The regions where the order of atomics matters. It does not where all are commuting updates whose results are
// dropped.
Regions Plan::find_contested() {
  std::map<unsigned, Regions> updated;  // by commuting class
  Regions observed = 0;
  Regions pipes = 0;
  for (const ir::ValueId id : dependence.all) {
    const ir::Instruction& instruction = kernel[id];
    const bool is_atomic = instruction.op == ir::Op::Atomic;
    if (is_atomic) updated[commuting_class(instruction)] |= dependence.writes(instruction);
    if ((is_atomic || is_volatile_access(instruction)) &&
        (dependence.is_used(id) || dependence.writes(instruction) == 0)) {
      observed |= dependence.reads(instruction);
    }
    if (instruction.op == ir::Op::Pipe) pipes |= dependence.writes(instruction);
  }
  Regions written = 0;
  Regions unordered = updated[0];
  for (const auto& [kind, regions] : updated) {
    unordered |= written & regions;
    written |= regions;
  }
  unordered |= written & observed;
  has_unordered_updates = ((unordered | pipes) & kSharedRegions) != 0;

  Regions contested = ((unordered | pipes) & relevant.reads) | (hands_over ? written & observed : 0);
  // A spin on a word that no atomic writes is a step of its own too, unless it only reads what a lock guards.
  for (const WaitLoop& loop : wait_loops) {
    Regions polled = 0;
    for (const ir::ValueId poll : loop.polls) polled |= dependence.reads(kernel[poll]);
    if ((polled & written) == 0) contested |= polled;
    for (const ir::ValueId poll : loop.polls) {
      if (kernel[poll].op == ir::Op::Atomic) contested |= dependence.reads(kernel[poll]);
    }
  }
  return contested & kSharedRegions;
}

Regions Plan::find_racy() const {
  Regions written = 0;
  Regions unprotected = 0;
  for (const ir::ValueId id : dependence.all) {
    const ir::Instruction& instruction = kernel[id];
    written |= dependence.writes(instruction);
    if (instruction.flags.is_ghost) continue;
    Regions touched = dependence.touches(instruction);
    if (instruction.op == ir::Op::Atomic && instruction.sync.scope == ir::Scope::Device) touched = 0;
    if (instruction.op == ir::Op::Atomic && instruction.sync.scope == ir::Scope::WorkGroup) touched &= ~kLocalRegions;
    unprotected |= touched;
  }
  return written & unprotected;
}

void Plan::find_counted_loops() {
  const ir::ControlFlow& flow = dependence.flow;
  for (const ir::ValueId id : dependence.all) {
    if (!is_meeting(kernel[id].op)) continue;
    for (uint32_t loop = flow.loop_of[kernel[id].block]; loop != ir::kNone; loop = flow.loops[loop].parent) {
      if (!flow.dominates(kernel[id].block, flow.loops[loop].latch)) counted_loops.push_back(loop);
    }
  }
  std::sort(counted_loops.begin(), counted_loops.end());
  counted_loops.erase(std::unique(counted_loops.begin(), counted_loops.end()), counted_loops.end());
}

void Plan::find_objects(const semantics::Launch& launch, Regions contested) {
  Regions written = 0;
  for (const ir::ValueId id : dependence.writers) written |= dependence.writes(kernel[id]);
  for (semantics::ObjectId id = 1; id < launch.memory.object_count(); ++id) {
    const Regions region = dependence.region_of(id) & kSharedRegions & ~kLocalRegions;
    if ((region & (written | contested) & relevant.reads) != 0) state_objects.push_back(id);
    if ((region & contested & ~required_) == 0 || !launch.memory[id].is_buffer) continue;
    FreeValue free = free_value_of(region);
    free.stated = required_bytes_[id];
    if (free.size != 0) free_values[id] = std::move(free);
  }
}

// A lock is free at the value that its compare-exchange expects, or else at the one that unlocking stores.
Plan::FreeValue Plan::free_value_of(Regions region) const {
  const auto is_polled = [&](ir::ValueId id) {
    return std::any_of(wait_loops.begin(), wait_loops.end(), [&](const WaitLoop& loop) {
      return dependence.is_used(id) && std::find(loop.polls.begin(), loop.polls.end(), id) != loop.polls.end();
    });
  };
  FreeValue free;
  std::optional<uint64_t> unlocked;
  bool is_exchanged = false;
  for (const ir::ValueId id : dependence.all) {
    const ir::Instruction& access = kernel[id];
    if (!roles_[id].is_visible || access.op == ir::Op::Pipe || (dependence.touches(access) & region) == 0) continue;
    if (access.type != ir::Scalar::Void) free.size = ir::size_of(access.type);
    if (access.op != ir::Op::Atomic) continue;
    const auto op = access.as<ir::AtomicOp>();
    if (op >= ir::AtomicOp::SMin && !is_polled(id)) return {};  // a running minimum or maximum is data
    if (op == ir::AtomicOp::CompareExchange) {
      if (const auto expected = ir::constant_of(kernel, access.operands[2]); expected && is_polled(id))
        return {free.size, *expected};
    } else if (op == ir::AtomicOp::Exchange && is_polled(id)) {
      is_exchanged = true;
    } else if (op == ir::AtomicOp::Exchange || op == ir::AtomicOp::Store) {
      unlocked = ir::constant_of(kernel, access.operands[1]);
    }
  }
  free.bits = is_exchanged ? unlocked.value_or(0) : 0;
  return free;
}

}  // namespace clverify::checker
