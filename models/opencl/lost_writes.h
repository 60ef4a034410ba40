// Finds commands whose results are wholly overwritten before anything reads them.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>
#include <tuple>

#include "models/host/call.h"
#include "models/opencl/actor.h"
#include "models/opencl/range_map.h"

namespace clverify::models::opencl {

class LostWrites {
 public:
  // `has_only_these_results` is false for a command that also writes where reads are not followed, as in host memory.
  void on_command(Call& call, const Actor& actor, std::span<const semantics::Footprint> footprints,
                  bool has_only_these_results);

  void forget(semantics::ObjectId object);

 private:
  using ResultId = uint64_t;

  struct Result {
    Actor actor;
    uint64_t bytes_left = 0;  // neither read nor overwritten
  };

  void keep(const RangeMap<ResultId>& writers, std::span<const semantics::ByteRange> ranges);
  void overwrite(Call& call, const Actor& actor, const semantics::Footprint& footprint, RangeMap<ResultId>& writers);

  ResultId next_result_ = 0;
  std::map<ResultId, Result> unread_;
  std::map<semantics::ObjectId, RangeMap<ResultId>> last_writers_;
  std::set<std::tuple<const SourceFile*, uint32_t>> reported_lines_;
};

}  // namespace clverify::models::opencl
