#include "models/opencl/command_checks.h"

namespace clverify::models::opencl {

using semantics::Footprint;

namespace {

template <class Visit>
void for_each_access(const Actor& actor, const std::vector<Footprint>& footprints, Visit visit) {
  for (const Footprint& footprint : footprints) {
    for (const bool writes : {false, true}) {
      const auto& sure = writes ? footprint.sure_write : footprint.sure_read;
      const auto& possible = writes ? footprint.may_write : footprint.may_read;
      const Actor toucher = actor.at(writes ? footprint.first_write : footprint.first_read);
      for (const semantics::ByteRange range : sure) visit(RangeAccess{toucher, footprint.object, range, writes});
      if (possible == sure) continue;
      for (const semantics::ByteRange range : possible)
        visit(RangeAccess{toucher, footprint.object, range, writes, false});
    }
  }
}

// One race is enough for each command.
void check_races(State& state, Call& call, const Actor& actor, const Effects& effects, Clock& clock) {
  const Stamp stamp = state.timeline.advance(clock);
  std::optional<Conflict> race;
  const auto check_and_add = [&](const RangeAccess& access) {
    if (!race || !race->is_sure()) {
      const std::optional<Conflict> conflict = state.pending.find_conflict(state.timeline, clock, access);
      if (conflict && (!race || conflict->is_sure())) race = conflict;
    }
    state.pending.add(stamp, access);
  };
  for_each_access(actor, effects.device, [&](RangeAccess access) {
    access.is_on_device = true;
    check_and_add(access);
    // The device may also work on the host's memory itself.
    if (const std::optional<RangeAccess> on_host = state.shared.in_backing(access)) check_and_add(*on_host);
  });
  for_each_access(actor, effects.host, check_and_add);
  if (race) report_fault(call, {race->describe(call.memory()), race->is_sure()});
}

void check_ownership(State& state, Call& call, const Command& command, const Effects& effects) {
  SharedMemory& shared = state.shared;
  std::optional<Fault> fault;
  const auto note = [&](std::optional<Fault> next) {
    if (next && (!fault || (next->is_sure && !fault->is_sure))) fault = std::move(next);
  };
  for_each_access(command.actor, effects.device, [&](const RangeAccess& access) {
    note(shared.check_backing_exists(call.memory(), access));
    if (access.writes && command.purpose == Command::Purpose::Work) shared.outdate_twins(access);
  });
  for_each_access(command.actor, effects.device, [&](const RangeAccess& access) {
    if (command.purpose != Command::Purpose::Mapping) {
      if (auto mapped = shared.check_unmapped(call.memory(), access)) note(Fault{std::move(*mapped), access.is_sure});
    }
    if (command.purpose != Command::Purpose::Work) {
      shared.on_refresh(access);
    } else if (access.writes) {
      shared.on_device_write(access);
    } else {
      note(shared.check_device_read(call.memory(), access));
    }
  });
  if (command.purpose == Command::Purpose::Work) {
    for_each_access(command.actor, effects.host, [&](const RangeAccess& access) {
      if (access.writes) {
        shared.on_host_write(access);
      } else {
        note(shared.check_host_read(call.memory(), access));
      }
    });
  }
  if (fault) report_fault(call, std::move(*fault));
}

void check_lost_writes(State& state, Call& call, const Command& command, Effects effects) {
  bool has_only_these_results = command.purpose != Command::Purpose::Mapping;
  for (Footprint& footprint : effects.host) {
    has_only_these_results &= footprint.may_write.empty();
    effects.device.push_back(std::move(footprint));
  }
  for (const Footprint& footprint : effects.device) {
    const auto svm = state.shared.svm.find(footprint.object);
    has_only_these_results &= svm == state.shared.svm.end() || !svm->second.is_fine_grained;
    has_only_these_results &= !call.memory()[footprint.object].pipe;
  }
  state.lost_writes.on_command(call, command.actor, effects.device, has_only_these_results);
}

}  // namespace

void check_command(State& state, Call& call, const Command& command, Effects effects, Clock& clock) {
  check_races(state, call, command.actor, effects, clock);
  check_ownership(state, call, command, effects);
  check_lost_writes(state, call, command, std::move(effects));
}

void report_fault(Call& call, Fault fault) {
  if (fault.is_sure) {
    call.report(std::move(fault));
  } else {
    call.suspect(fault);
  }
}

}  // namespace clverify::models::opencl
