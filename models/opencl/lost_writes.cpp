// Each byte knows the command that last wrote it, and each unread result how many of its bytes are left. Any read that
// may touch a result saves all of it, and so does a write that only may happen. Sure writes count its bytes down.
#include "models/opencl/lost_writes.h"

#include <fmt/format.h>

namespace clverify::models::opencl {

using semantics::ByteRange;
using semantics::Footprint;

void LostWrites::on_command(Call& call, const Actor& actor, std::span<const Footprint> footprints,
                            bool has_only_these_results) {
  for (const Footprint& footprint : footprints) {
    if (const auto writers = last_writers_.find(footprint.object); writers != last_writers_.end()) {
      keep(writers->second, footprint.may_read);
    }
  }
  const ResultId id = next_result_++;
  Result result{actor};
  for (const Footprint& footprint : footprints) {
    if (footprint.may_write.empty()) continue;
    if (!has_only_these_results && !last_writers_.contains(footprint.object)) continue;
    RangeMap<ResultId>& writers = last_writers_[footprint.object];
    overwrite(call, actor.at(footprint.first_write), footprint, writers);
    keep(writers, footprint.may_write);
    for (const ByteRange range : footprint.may_write) {
      writers.assign(range, id);
      result.bytes_left += range.size();
    }
    result.actor.kernel_line = footprint.first_write;
  }
  if (has_only_these_results && result.bytes_left > 0) unread_.emplace_hint(unread_.end(), id, result);
}

void LostWrites::keep(const RangeMap<ResultId>& writers, std::span<const ByteRange> ranges) {
  for (const ByteRange range : ranges) {
    writers.any_of(range, [&](ByteRange, ResultId id) {
      unread_.erase(id);
      return false;
    });
  }
}

void LostWrites::overwrite(Call& call, const Actor& actor, const Footprint& footprint, RangeMap<ResultId>& writers) {
  for (const ByteRange range : footprint.sure_write) {
    writers.any_of(range, [&](ByteRange overlap, ResultId id) {
      const auto unread = unread_.find(id);
      if (unread == unread_.end()) return false;
      unread->second.bytes_left -= overlap.size();
      if (unread->second.bytes_left > 0) return false;
      const Actor lost = unread->second.actor;
      unread_.erase(unread);
      if (!reported_lines_.emplace(lost.site.file, lost.site.line).second) return false;
      const std::string object = name_of(call.memory()[footprint.object]);
      Diagnostic diagnostic{Kind::LostWrite,
                            fmt::format("what {} writes to {} is overwritten before it is read", lost.name(), object)};
      lost.label(diagnostic.labels, "writes " + object);
      if (actor.site != lost.site) actor.label(diagnostic.labels, "overwrites it");
      diagnostic.notes.push_back({"help", "read the result before the next write, or give each result its own bytes"});
      call.report(std::move(diagnostic));
      return false;
    });
    writers.erase(range);
  }
}

void LostWrites::forget(semantics::ObjectId object) {
  const auto writers = last_writers_.find(object);
  if (writers == last_writers_.end()) return;
  const ByteRange everything{0, UINT64_MAX};
  keep(writers->second, {&everything, 1});
  last_writers_.erase(writers);
}

}  // namespace clverify::models::opencl
