#include "models/opencl/pending_accesses.h"

#include <fmt/format.h>

#include <algorithm>

namespace clverify::models::opencl {

namespace {

const char* advice_on(const Conflict& conflict) {
  if (conflict.earlier.actor.is_callback || conflict.later.actor.is_callback) {
    return "a callback runs on a thread of its own, perhaps after its event is complete; let it set a user event or a "
           "`volatile` flag, and wait for that";
  }
  if (conflict.was_polled) return "a status query does not order commands; put the event in the wait list";
  return conflict.later.actor.function.empty()
             ? "wait for the command first, with a blocking call, `clWaitForEvents` or `clFinish`"
             : "put the first command's event in the wait list of the second, or use one in-order queue";
}

}  // namespace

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
  diagnostic.notes.push_back({"help", advice_on(*this)});
  return diagnostic;
}

std::optional<Conflict> PendingAccesses::find_conflict(const Timeline& timeline, const Clock& clock,
                                                       const RangeAccess& access) const {
  const auto tracks = tracks_.find(access.object);
  if (tracks == tracks_.end()) return std::nullopt;
  std::optional<Conflict> conflict;
  for (const Track& track : tracks->second) {
    if ((!track.writes && !access.writes) || timeline.precedes(track.last, clock)) continue;
    const bool needs_wait = track.writes && access.is_on_device;
    if (!needs_wait && polled.contains(track.last)) continue;
    track.bytes.any_of(access.range, [&](semantics::ByteRange overlap, const LastAccess& earlier) {
      const Stamp stamp{track.last.chain, earlier.count};
      if (timeline.precedes(stamp, clock) || (!needs_wait && polled.contains(stamp))) return false;
      conflict = Conflict{{earlier.actor, access.object, overlap, track.writes, track.is_sure},
                          {access.actor, access.object, overlap, access.writes, access.is_sure},
                          polled.contains(stamp)};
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
  track.is_on_device |= access.is_on_device;
  track.bytes.assign(access.range, {stamp.count, access.actor});
}

void PendingAccesses::drop_covered(const Clock& clock, const RangeAccess& access) {
  const auto found = tracks_.find(access.object);
  if (found == tracks_.end() || !access.is_sure) return;
  for (Track& track : found->second) {
    const bool does_no_more = !track.is_on_device && (access.writes || !track.writes);
    if (does_no_more && clock.contains(track.last)) track.bytes.erase(access.range);
  }
  std::erase_if(found->second, [](const Track& track) { return track.bytes.empty(); });
}

bool PendingAccesses::are_all_polled(const Timeline& timeline) const {
  return std::ranges::all_of(tracks_, [&](const auto& entry) {
    return std::ranges::all_of(entry.second, [&](const Track& track) { return timeline.precedes(track.last, polled); });
  });
}

bool PendingAccesses::may_write_on_device(const Timeline& timeline, const Clock& commands) const {
  const auto is_their_write = [&](const Track& track) {
    return track.writes && track.is_on_device && commands.contains(timeline.first_pending(track.last.chain));
  };
  return std::ranges::any_of(tracks_,
                             [&](const auto& entry) { return std::ranges::any_of(entry.second, is_their_write); });
}

void PendingAccesses::drop_retired(const Timeline& timeline) {
  timeline.drop_retired(polled);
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
