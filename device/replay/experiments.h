// One experiment for each kind of fault. None looks for the fault at the witness's lines alone, so a corrected
// kernel passes only if it really behaves.
#pragma once

#include "device/replay/replay.h"
#include "device/replay/rig.h"

namespace clverify::device {

Replay replay_race(const Rig& rig);
Replay replay_divergence(const Rig& rig);
Replay replay_deadlock(const Rig& rig);
Replay replay_fault(const Rig& rig, Kind kind);  // a stray access or a failed check

}  // namespace clverify::device
