// One fair schedule of a concrete launch, for launches too large to search.
#pragma once

#include "checker/explorer/search.h"

namespace clverify::checker {

class Schedule {
 public:
  enum class End : uint8_t {
    Finished,
    Spinning,  // the state repeats, though everyone who can has stepped
    Blocked,   // on work-items that were not spawned
    Stopped,
  };

  // A process takes up to `burst` steps in a row, fewer if it spins.
  Schedule(Machine& machine, World start, unsigned burst, FindingListener on_findings = {})
      : world(std::move(start)), machine_(machine), burst_(burst), on_findings_(std::move(on_findings)) {}

  // Runs what needs no scheduling. False if the run stops there.
  bool settle();

  // Gives turns to the processes of the groups from that slot on.
  End run(uint32_t first_slot = 0);

  // After a run that ended spinning.
  Deadlock deadlock() const;

  World world;

 private:
  bool give_turn(semantics::ProcessId id);
  Digest fingerprint(uint32_t first_slot);

  Machine& machine_;
  unsigned burst_;
  FindingListener on_findings_;
  size_t repeats_from_ = 0;
  bool made_headway_ = false;
};

}  // namespace clverify::checker
