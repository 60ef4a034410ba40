#include "checker/explorer/schedule.h"

#include <set>
#include <unordered_map>

namespace clverify::checker {

bool Schedule::settle() {
  std::vector<World> forks;
  for (;;) {
    const Machine::Status status = machine_.advance(world, forks);
    if (!machine_.findings.empty() && on_findings_ && !on_findings_(world)) return false;
    if (status != Machine::Status::Found) return status == Machine::Status::Settled;
  }
}

bool Schedule::give_turn(semantics::ProcessId id) {
  const auto is_paused = [&] {
    const auto& groups = world.processes.groups;
    return id.slot < groups.size() && groups[id.slot]->is_live() &&
           world.processes[id].state == semantics::Member::State::Paused;
  };
  for (unsigned step = 0; step < burst_ && is_paused(); ++step) {
    const Digest before = machine_.fingerprint(world, id);
    const size_t earlier_events = world.trail->size();
    machine_.begin_step(world, id);
    machine_.fuel -= 50;
    if (!settle()) return false;
    made_headway_ |= world.made_headway;
    const bool has_written = world.trail->size() > earlier_events && world.trail->back().changes_memory();
    if (!has_written && is_paused() && machine_.fingerprint(world, id) == before) break;
  }
  return true;
}

Digest Schedule::fingerprint(uint32_t first_slot) {
  Digest hash = machine_.memory_fingerprint(world);
  for (uint32_t slot = first_slot; slot < world.processes.groups.size(); ++slot)
    hash = digest_of(hash, machine_.fingerprint(world, slot));
  return hash;
}

Schedule::End Schedule::run(uint32_t first_slot) {
  if (!settle()) return End::Stopped;
  std::unordered_map<Digest, size_t, LowBits> seen;  // with the trail's length then
  for (bool is_first = true;; is_first = false) {
    const std::vector<semantics::ProcessId> paused = Machine::paused(world, first_slot);
    if (paused.empty()) return world.processes.groups.size() <= first_slot ? End::Finished : End::Blocked;
    if (std::exchange(made_headway_, false)) seen.clear();
    if (!is_first) {
      const auto [earlier, is_new] = seen.try_emplace(fingerprint(first_slot), world.trail->size());
      repeats_from_ = earlier->second;
      if (!is_new) return End::Spinning;
    }
    for (const semantics::ProcessId id : paused) {
      if (!give_turn(id)) return End::Stopped;
    }
  }
}

Deadlock Schedule::deadlock() const {
  return {world, repeats_from_, Machine::paused(world), machine_.group_count() - world.started_groups};
}

}  // namespace clverify::checker
