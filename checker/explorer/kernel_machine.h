// The machine for a fixed launch: work-items, their barriers and collectives, atomics, and lock-step.
#pragma once

#include <map>
#include <set>

#include "checker/explorer/footprints.h"
#include "checker/explorer/lock_step.h"
#include "checker/explorer/machine.h"
#include "checker/explorer/plan.h"

namespace clverify::checker {

class KernelMachine final : public Machine {
 public:
  // The launch's range is fixed, with a sub-group size if that matters. Its facts hold on every path.
  KernelMachine(semantics::Context& context, const semantics::Launch& launch, const Plan& plan, Rules chosen);

  World first_world() override;
  uint64_t group_count() const override { return spawner.group_count(); }
  void start_group(World& world, uint64_t index) override;

  // Spawns only some of its work-items. That is a legal start for the group, up to its first barrier.
  void start_part_of_group(World& world, uint64_t index, std::span<const uint32_t> members);

  bool can_hold_more(const World& world) const;  // groups, within a few hundred megabytes

  Digest memory_fingerprint(const World& world) const override;
  uint32_t unit_of(uint32_t member) const override;
  uint32_t peer_of(uint32_t member) const override;
  bool is_local_step(const semantics::Member& member) const override;
  bool may_repeat_step(const semantics::Member& member) const override;
  std::string name_of(const semantics::WorkItemId& work_item, uint32_t member) const override;
  void on_access(const semantics::Access& access) override;

  const semantics::Launch& launch;
  const Plan& plan;
  const unsigned sub_group_size;
  const semantics::Spawner spawner;
  FootprintRecorder footprints;
  std::set<std::pair<semantics::ObjectId, uint64_t>> freed_words;  // that were taken to start free
  bool has_strayed = false;
  bool has_contention_in_group = false;  // two work-items of one group came to visible steps

 private:
  void handle(const semantics::Stop& stop) override;
  bool coordinate(uint32_t slot) override;
  const std::vector<bool>* relevant_values() const override { return &plan.relevant.contains; }
  Digest fingerprint_of(const World& world, semantics::ProcessId owner, semantics::Value value) const override;
  Digest own_memory_fingerprint(const World& world, semantics::ProcessId id) const override;
  Digest local_memory_fingerprint(const World& world, uint32_t slot) const override;
  Actor actor_of(const Record& earlier) const override;

  void enter_block(ir::BlockId block);
  void perform_shared(const ir::Instruction& instruction);
  void start_free(semantics::Location location, unsigned size);
  Event event_at(const ir::Instruction& instruction);
  void order_and_check(const semantics::Access& access);
  void note_contention();

  // In kernel_meetings.cpp.
  void arrive(const ir::Instruction& meeting);
  bool try_meeting(uint32_t slot, semantics::Team team, ir::Scope scope);
  void report_divergence(uint32_t slot, semantics::Divergence divergence);
  bool arguments_agree(uint32_t slot, semantics::Team team);
  semantics::Value start_copy(uint32_t slot);
  void finish_copies(uint32_t slot);
  bool advance_in_lock_step(uint32_t slot, semantics::Team team);
  void end_group(uint32_t slot);

  std::vector<bool> waits_at_;          // by block: it heads a loop that may wait, or has no exit
  std::vector<bool> makes_headway_at_;  // by block: it heads a loop that need not end
  std::optional<LockStep> lock_step_;
  std::map<uint64_t, uint32_t> first_contender_;  // by group
};

}  // namespace clverify::checker
