// The lines under a finding or a proof, which the text and HTML reports share.
#pragma once

#include <string>
#include <vector>

#include "report/report.h"

namespace clverify::report {

// The diagnostic's own notes, then where else it shows and how to replay it.
std::vector<Note> notes_of(const Report& report, const Entry& entry);

// Beside a defect, only those that have a place of their own.
std::vector<Label> obstacles_of(const Subject& subject);

// What was proved, assumed and left out, and what to do next.
std::vector<Note> notes_of(const Subject& subject);

// "kernel `ramp` is proved for every launch that meets these preconditions"
std::string heading_of(const Subject& subject);

// The `__requires` lines to paste, with their reasons.
std::vector<std::string> requires_lines(const checker::Outcome& outcome);

// "reproduced on DEVICE: both accesses happened, unordered".
std::string outcome_line(const device::Replay& replay);

}  // namespace clverify::report
