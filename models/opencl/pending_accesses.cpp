#include "models/opencl/pending_accesses.h"

#include <fmt/format.h>

#include <algorithm>

namespace clverify::models::opencl {

Diagnostic Conflict::describe(const semantics::Memory& memory) const {
  const auto verb = [](const RangeAccess& access) { return access.writes ? "writes" : "reads"; };
  const std::string object = name_of(memory[later.object]);
  Diagnostic diagnostic{Kind::HostRace,
                        fmt::format("{} {} {} while {} may still be {} it", later.actor.name(), verb(later), object,
                                    earlier.actor.name(), earlier.writes ? "writing" : "reading")};
  for (const RangeAccess* access : {&later, &earlier}) {
    access->actor.label(diagnostic.labels, fmt::format("{} {}", verb(*access), object));
  }
  diagnostic.notes.push_back(
      {"overlap", fmt::format("from byte {} to byte {}", later.range.begin, later.range.end - 1)});
  diagnostic.notes.push_back(
      {"help", later.actor.function.empty()
                   ? "wait for the command first, with a blocking call, `clWaitForEvents` or `clFinish`"
                   : "put the first command's event in the wait list of the second, or use one in-order queue"});
  return diagnostic;
}

std::optional<Conflict> PendingAccesses::find_conflict(const Timeline& timeline, const Clock& clock,
                                                       const RangeAccess& access) const {
  const auto tracks = tracks_.find(access.object);
  if (tracks == tracks_.end()) return std::nullopt;
  std::optional<Conflict> conflict;
  for (const Track& track : tracks->second) {
    if ((!track.writes && !access.writes) || timeline.precedes(track.last, clock)) continue;
    track.bytes.any_of(access.range, [&](semantics::ByteRange overlap, const LastAccess& earlier) {
      const Stamp stamp{track.last.chain, earlier.count};
      if (timeline.precedes(stamp, clock)) return false;
      conflict = Conflict{{earlier.actor, access.object, overlap, track.writes, track.is_sure},
                          {access.actor, access.object, overlap, access.writes, access.is_sure}};
      return true;
    });
    if (conflict && conflict->earlier.is_sure) break;
  }
  return conflict;
}

void PendingAccesses::add(Stamp stamp, const RangeAccess& access) {
  std::vector<Track>& tracks = tracks_[access.object];
  const auto known = std::find_if(tracks.rbegin(), tracks.rend(), [&](const Track& track) {
    return track.last.chain == stamp.chain && track.writes == access.writes && track.is_sure == access.is_sure;
  });
  Track& track = known != tracks.rend() ? *known : tracks.emplace_back(Track{stamp, access.writes, access.is_sure});
  track.last = stamp;
  track.bytes.assign(access.range, {stamp.count, access.actor});
}

void PendingAccesses::drop_retired(const Timeline& timeline) {
  for (auto entry = tracks_.begin(); entry != tracks_.end();) {
    std::erase_if(entry->second, [&](const Track& track) { return timeline.is_retired(track.last); });
    entry = entry->second.empty() ? tracks_.erase(entry) : std::next(entry);
  }
}

Clock PendingAccesses::users_of(semantics::ObjectId object) const {
  Clock clock;
  if (const auto tracks = tracks_.find(object); tracks != tracks_.end()) {
    for (const Track& track : tracks->second) clock.add(track.last);
  }
  return clock;
}

}  // namespace clverify::models::opencl
