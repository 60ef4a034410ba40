#include "semantics/processes.h"

#include <algorithm>

namespace clverify::semantics {
namespace {

bool waits_with(const Member& member, ir::Scope scope) {
  return member.state == Member::State::Waiting && next_instruction(member.process).sync.participants == scope;
}

bool wait_together(const Member& a, const Member& b) {
  return &next_instruction(a.process) == &next_instruction(b.process) && a.iteration == b.iteration;
}

}  // namespace

uint64_t linear_id(const Triple& id, const Triple& size) { return id[0] + size[0] * (id[1] + size[1] * id[2]); }

Triple id_at(uint64_t linear, const Triple& size) {
  if (linear < size[0]) return {linear, 0, 0};
  return {linear % size[0], linear / size[0] % size[1], linear / size[0] / size[1]};
}

Team Group::sub_group_of(uint32_t member, unsigned sub_group_size) const {
  const uint32_t begin = member - member % sub_group_size;
  return {begin, std::min(begin + sub_group_size, everyone().end)};
}

bool Group::all_are(Team team, Member::State state) const {
  return std::all_of(members.begin() + team.begin, members.begin() + team.end,
                     [&](const CopyOnWrite<Member>& member) { return member->state == state; });
}

Member& Group::edit(uint32_t member) {
  Member& edited = members[member].edit();
  edited.fingerprint.reset();
  return edited;
}

bool Group::has_met(Team team, ir::Scope scope) const {
  return std::all_of(members.begin() + team.begin, members.begin() + team.end, [&](const CopyOnWrite<Member>& member) {
    return waits_with(*member, scope) && wait_together(*member, *members[team.begin]);
  });
}

std::optional<Divergence> Group::find_divergence(Team team, ir::Scope scope) const {
  uint32_t waiting = team.begin;
  while (waiting < team.end && !waits_with(*members[waiting], scope)) ++waiting;
  if (waiting == team.end) return std::nullopt;
  for (uint32_t other = team.begin; other < team.end; ++other) {
    const Member& member = *members[other];
    // Whoever waits for its sub-group may still come to the work-group's barrier.
    const bool is_stuck = waits_with(member, scope) || waits_with(member, ir::Scope::WorkGroup);
    if (member.state == Member::State::Finished || (is_stuck && !wait_together(member, *members[waiting]))) {
      return Divergence{waiting, other};
    }
  }
  return std::nullopt;
}

Group& Processes::edit_group(uint32_t slot) {
  Group& group = groups[slot].edit();
  group.fingerprint.reset();
  return group;
}

void Processes::retire(uint32_t slot) {
  for (const ObjectId object : groups[slot]->local_objects) memory.release(object, true);
  groups[slot] = CopyOnWrite<Group>();
  while (!groups.empty() && !groups.back()->is_live()) groups.pop_back();
}

Spawner::Spawner(const Launch& launch, Interpreter& interpreter) : launch_(launch), interpreter_(interpreter) {
  for (size_t d = 0; d < 3; ++d) {
    num_groups_[d] = launch.range.num_groups[d].value_or(1);
    if (__builtin_mul_overflow(group_count_, num_groups_[d], &group_count_)) group_count_ = UINT64_MAX;
  }
  const auto add_if_local = [&](Value address) {
    if (launch.memory[address.object].space == ir::Space::Local) local_patterns_.push_back(address.object);
  };
  for (const ir::Instruction& instruction : launch.kernel->instructions) {
    if (instruction.op == ir::Op::GlobalAddress) add_if_local(launch.globals[instruction.immediate]);
  }
  for (const std::vector<Value>& lanes : launch.arguments) std::for_each(lanes.begin(), lanes.end(), add_if_local);
  std::sort(local_patterns_.begin(), local_patterns_.end());
  local_patterns_.erase(std::unique(local_patterns_.begin(), local_patterns_.end()), local_patterns_.end());
}

uint64_t Spawner::group_size() const {
  const Triple size = size_of({});
  return size[0] * size[1] * size[2];
}

uint64_t Spawner::index_of(const Triple& group) const { return linear_id(group, num_groups_); }

Triple Spawner::id_of(uint64_t group) const { return id_at(group, num_groups_); }

Triple Spawner::size_of(const Triple& group) const {
  Triple size{};
  for (size_t d = 0; d < 3; ++d) {
    const uint64_t local = launch_.range.local_size[d].value_or(1);
    size[d] = std::min(local, launch_.range.global_size[d].value_or(1) - group[d] * local);
  }
  return size;
}

bool Spawner::has(const WorkItemId& work_item) const {
  const auto is_within = [](const Triple& id, const Triple& size) {
    return id[0] < size[0] && id[1] < size[1] && id[2] < size[2];
  };
  return is_within(work_item.group, num_groups_) && is_within(work_item.local, size_of(work_item.group));
}

uint32_t Spawner::member_of(const WorkItemId& work_item) const {
  return static_cast<uint32_t>(linear_id(work_item.local, size_of(work_item.group)));
}

Value Spawner::own_address(const Group& group, Value address) const {
  const auto pattern = std::lower_bound(local_patterns_.begin(), local_patterns_.end(), address.object);
  if (pattern != local_patterns_.end() && *pattern == address.object) {
    address.object = group.local_objects[pattern - local_patterns_.begin()];
  }
  return address;
}

uint32_t Spawner::add_group(Processes& processes, uint64_t index) const {
  Group group{index, id_of(index)};
  group.size = size_of(group.id);
  group.members.assign(group.size[0] * group.size[1] * group.size[2], CopyOnWrite<Member>());
  for (const ObjectId pattern : local_patterns_) {
    group.local_objects.push_back(processes.memory.add(launch_.memory[pattern]));
  }
  std::vector<Value> globals = launch_.globals;
  for (Value& address : globals) address = own_address(group, address);
  group.globals = std::make_shared<const std::vector<Value>>(std::move(globals));
  processes.groups.emplace_back(std::move(group));
  return static_cast<uint32_t>(processes.groups.size() - 1);
}

void Spawner::spawn(Processes& processes, ProcessId id) const {
  Member& member = processes.edit(id);
  const Group& group = *processes.groups[id.slot];
  boost::container::small_vector<Value, 16> arguments;
  std::vector<ObjectId> copies;
  for (const std::vector<Value>& lanes : launch_.arguments) {
    for (Value lane : lanes) {
      if (lane.object != kNoObject && launch_.memory[lane.object].space == ir::Space::Private) {
        Object copy = launch_.memory[lane.object];
        copy.is_recyclable = true;
        lane.object = copies.emplace_back(processes.memory.add(std::move(copy)));
      } else {
        lane = own_address(group, lane);
      }
      arguments.push_back(lane);
    }
  }
  member.state = Member::State::Running;
  member.process.globals = group.globals;
  member.process.work_item = {group.id, id_at(id.member, group.size)};
  member.process.number = id.member;
  interpreter_.call(member.process, *launch_.kernel, {arguments.data(), arguments.size()});
  member.process.stack.back().allocations = std::move(copies);
}

}  // namespace clverify::semantics
