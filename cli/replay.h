// `clverify replay`, `clverify devices` and `--replay`. The driver is only ever loaded in a child process.
#pragma once

#include <optional>
#include <string>

#include "cli/command.h"
#include "cli/scheduler.h"
#include "report/report.h"

namespace clverify::cli {

Command replay_command();
Command devices_command();

Option device_option(std::optional<std::string>& device);

// Replays each finding that is not suppressed, within the run's time. Throws InputError if `device` matches none.
void replay_findings(report::Report& report, const std::optional<std::string>& device, const Limits& limits);

}  // namespace clverify::cli
