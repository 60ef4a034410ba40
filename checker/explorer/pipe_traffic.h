// How many packets a launch puts into its pipes or takes out, where every schedule agrees on that.
#pragma once

#include <optional>
#include <vector>

#include "semantics/launch.h"

namespace clverify::checker {

struct PipeTraffic {
  struct Counts {
    semantics::ObjectId pipe = semantics::kNoObject;
    uint64_t read = 0;  // in all, after the launch
    uint64_t written = 0;
  };

  std::vector<Counts> pipes;
  bool never_fails = false;  // every reservation succeeds at once and the launch ends, under any scheduler

  void apply(semantics::Context& context, semantics::Memory& memory) const;
};

// For a launch that is free of races. Nothing if it has no pipe, or if the counts may depend on the
// schedule or on unknown values.
std::optional<PipeTraffic> count_pipe_traffic(semantics::Context& context, const semantics::Launch& launch);

}  // namespace clverify::checker
