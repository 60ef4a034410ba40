// Deadlock in one fixed launch: found at any size, and proved absent where every state can be visited.
#pragma once

#include <optional>
#include <vector>

#include "checker/outcome/outcome.h"
#include "checker/outcome/settings.h"
#include "semantics/launch.h"

namespace clverify::checker {

struct DeadlockVerdict {
  std::optional<Finding> deadlock;
  bool is_proved = false;
  Label obstacle;  // if it is neither
  std::vector<Precondition> preconditions;
  std::vector<std::string> assumptions;
  bool is_senseless = false;  // no inputs meet the requirements, or a run went out of bounds
};

enum class Thoroughness : uint8_t { QuickLook, Proof };

// The launch with its kernel cut down to what decides whether it ends.
semantics::Launch keep_only_waiting(const semantics::Launch& launch);

// For a launch that `keep_only_waiting` gave, with a fixed range.
DeadlockVerdict search_for_deadlock(semantics::Context& context, const semantics::Launch& fixed,
                                    const Settings& settings, Thoroughness thoroughness);

}  // namespace clverify::checker
