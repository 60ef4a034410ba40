// The accesses of commands that the host has not waited for. One that conflicts with them, unordered, is a race.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "models/opencl/actor.h"
#include "models/opencl/range_map.h"
#include "models/opencl/timeline.h"

namespace clverify::models::opencl {

struct RangeAccess {
  Actor actor;
  semantics::ObjectId object = semantics::kNoObject;
  semantics::ByteRange range;
  bool writes = false;
  bool is_sure = true;        // otherwise a launch may touch just some of the bytes, or none
  bool is_on_device = false;  // a command makes it, to a memory object
};

struct Conflict {
  RangeAccess earlier;  // both cut down to the bytes that they share
  RangeAccess later;
  bool was_polled = false;  // a status query has found the earlier command complete

  bool is_sure() const { return earlier.is_sure && later.is_sure; }
  Diagnostic describe(const semantics::Memory& memory) const;
};

class PendingAccesses {
 public:
  bool is_empty() const { return tracks_.empty(); }
  bool has(semantics::ObjectId object) const { return tracks_.contains(object); }

  // With a command that does not happen before `clock`. A sure access goes first.
  std::optional<Conflict> find_conflict(const Timeline& timeline, const Clock& clock, const RangeAccess& access) const;

  void add(Stamp stamp, const RangeAccess& access);

  // Whatever races with an access that happens before this one, and does no more, races with this one too.
  void drop_covered(const Clock& clock, const RangeAccess& access);
  void drop_retired(const Timeline& timeline);
  void forget(semantics::ObjectId object) { tracks_.erase(object); }

  // A status query that answers CL_COMPLETE hands the host its memory back. It is no synchronisation point, so other
  // commands still need not see what was written on the device.
  Clock polled;
  bool are_all_polled(const Timeline& timeline) const;
  bool may_write_on_device(const Timeline& timeline, const Clock& commands) const;

  // The pending commands that touch the object.
  Clock users_of(semantics::ObjectId object) const;

 private:
  struct LastAccess {
    uint64_t count = 0;
    Actor actor;

    bool operator==(const LastAccess&) const = default;
  };

  // The reads, or the writes, of one chain. Whatever races with one of them races with the last of that byte.
  struct Track {
    Stamp last;
    bool writes = false;
    bool is_sure = true;
    RangeMap<LastAccess> bytes;
    bool is_on_device = false;
  };

  std::map<semantics::ObjectId, std::vector<Track>> tracks_;
};

}  // namespace clverify::models::opencl
