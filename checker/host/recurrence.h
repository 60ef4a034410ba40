// Closes loops that call OpenCL and may go round any number of times, such as "launch until the flag stays clear".
#pragma once

#include <unordered_map>

#include "checker/host/session.h"

namespace clverify::checker::host {

class Recurrences {
 public:
  explicit Recurrences(Session& session) : session_(session) {}

  // Blames the loops that the machine is in, if it has forked since its last call, or has made very many.
  void on_api_call(Machine& machine, bool blames_forks);

  // A branch has led the machine to a call, which takes a path of its own.
  void on_fork(const Machine& machine);

  // After a poll whose answer is likely to stay. Tells whether the host will poll like this for ever.
  // Unless it is hasty, a loop that only counts its polls is stepped through for a while, which keeps it exact.
  bool on_stall(Machine& machine, models::opencl::Stall stall, bool is_hasty);

  // Whether the machine stands at the header of a loop that has been blamed often, or that it has stalled in.
  bool is_restless(const Machine& machine) const;

  // At such a header: whether all that can follow also follows from an earlier visit. If not, the machine and the
  // runtime may be made more general, so that a later visit is.
  bool is_covered(Machine& machine);

 private:
  void blame(const Machine& machine, unsigned weight);

  Session& session_;
  std::unordered_map<const ir::Block*, unsigned> blame_;  // by header
};

}  // namespace clverify::checker::host
