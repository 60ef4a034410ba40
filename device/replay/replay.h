// Lets a real device show the fault of a witness.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "checker/outcome/witness.h"
#include "support/diagnostic.h"

namespace clverify::device {

enum class ReplayOutcome : uint8_t { Reproduced, NotObserved, Unavailable };

std::string_view name_of(ReplayOutcome outcome);  // "not-observed"

struct Replay {
  ReplayOutcome outcome = ReplayOutcome::Unavailable;
  std::string summary;                // what was seen, or why not
  std::vector<std::string> evidence;  // from the device's logs
  bool result_changed = false;        // of a race: two orders gave different results
  std::string device;
};

// Loads a driver into this process, so call it in one that may crash or be killed. `device` is as for choose_device.
// Throws InputError for a damaged witness, or a device that is not there.
Replay replay(Kind kind, const checker::Witness& witness, const std::optional<std::string>& device);

}  // namespace clverify::device
