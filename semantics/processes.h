// The processes of a launch or of a .cvl program, with their memory. Copying it is cheap, and copies are independent.
//
// A launch spawns a process for each work-item, in groups that share local memory and barriers. A .cvl program is one
// group that grows with each `$spawn`.
#pragma once

#include <boost/container/small_vector.hpp>
#include <optional>
#include <span>
#include <vector>

#include "semantics/interpreter.h"
#include "support/copy_on_write.h"

namespace clverify::semantics {

struct Member {
  enum class State : uint8_t {
    Absent,    // not spawned, or forgotten: its group cannot meet
    Running,   // in code that no other process can influence
    Paused,    // before a step whose order among the processes matters
    Stepping,  // chosen to take that step
    Held,      // at the start of a block, until its sub-group comes to run that block in lock-step
    Waiting,   // at a barrier or collective, or in `$wait`
    Finished,
  };

  Process process;
  State state = State::Absent;
  uint32_t atomic_depth = 0;                                // of the `$atomic` blocks that it is in
  Digest iteration = 0;                                     // of the loops around the barrier at which it waits
  boost::container::small_vector<uint32_t, 2> loop_passes;  // since its last barriers
  mutable std::optional<Digest> fingerprint;                // a cache that each edit clears

  bool can_run() const { return state == State::Running || state == State::Stepping; }
};

// Some consecutive members of a group: all of it, or a sub-group.
struct Team {
  uint32_t begin = 0;
  uint32_t end = 0;

  uint32_t size() const { return end - begin; }
};

// Two members that can never meet: one waits, and the other waits elsewhere or has finished.
struct Divergence {
  uint32_t waiting = 0;
  uint32_t other = 0;
};

struct Group {
  uint64_t index = 0;  // linear, in the launch
  Triple id{};
  Triple size{1, 1, 1};
  std::vector<CopyOnWrite<Member>> members;  // by linear local id; none once all have finished
  std::shared_ptr<const std::vector<Value>> globals;
  std::vector<ObjectId> local_objects;   // one for each of Spawner::local_patterns
  std::vector<ir::BlockId> last_blocks;  // that each sub-group ran in lock-step
  std::vector<uint64_t> pending_copies;  // the event of each asynchronous copy; 0 once it was waited for
  uint64_t last_event = 0;
  uint32_t idle_passes = 0;  // through loops that wait, since one of its members last took a step
  mutable std::optional<Digest> fingerprint;

  bool is_live() const { return !members.empty(); }
  Team everyone() const { return {0, static_cast<uint32_t>(members.size())}; }
  Team sub_group_of(uint32_t member, unsigned sub_group_size) const;
  bool all_are(Team team, Member::State state) const;
  Member& edit(uint32_t member);

  // About the barriers and collectives whose participants are `scope`, and so `team`.
  bool has_met(Team team, ir::Scope scope) const;
  std::optional<Divergence> find_divergence(Team team, ir::Scope scope) const;
};

struct ProcessId {
  uint32_t slot = 0;  // in Processes::groups
  uint32_t member = 0;

  auto operator<=>(const ProcessId&) const = default;
};

struct Processes {
  Memory memory;
  std::vector<CopyOnWrite<Group>> groups;

  const Member& operator[](ProcessId id) const { return *groups[id.slot]->members[id.member]; }
  Member& edit(ProcessId id) { return edit_group(id.slot).edit(id.member); }
  Group& edit_group(uint32_t slot);

  // Frees the local memory and the members of a group that has finished.
  void retire(uint32_t slot);
};

// Makes the groups and work-items of a fixed launch.
class Spawner {
 public:
  Spawner(const Launch& launch, Interpreter& interpreter);

  uint64_t group_count() const { return group_count_; }
  uint64_t group_size() const;  // as enqueued
  const std::vector<ObjectId>& local_patterns() const { return local_patterns_; }
  uint64_t index_of(const Triple& group) const;
  Triple id_of(uint64_t group) const;
  Triple size_of(const Triple& group) const;
  bool has(const WorkItemId& work_item) const;
  uint32_t member_of(const WorkItemId& work_item) const;

  // Returns the slot of a new group, all of whose members are absent.
  uint32_t add_group(Processes& processes, uint64_t index) const;
  void spawn(Processes& processes, ProcessId id) const;

 private:
  Value own_address(const Group& group, Value address) const;

  const Launch& launch_;
  Interpreter& interpreter_;
  Triple num_groups_{};
  uint64_t group_count_ = 1;
  std::vector<ObjectId> local_patterns_;
};

// The position of `id` in a box of that size, with the first dimension varying fastest; and back.
uint64_t linear_id(const Triple& id, const Triple& size);
Triple id_at(uint64_t linear, const Triple& size);

}  // namespace clverify::semantics
