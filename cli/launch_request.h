// From the launch options to a launch, or to a message that says why there is none.
#pragma once

#include <span>

#include "cli/target.h"
#include "semantics/launch.h"

namespace clverify::cli {

// Throws InputError for an `--arg` or `--buffer` that none of the kernels has.
void check_parameter_names(const LaunchRequest& request, std::span<const ir::Function* const> kernels);

// Narrows an open launch. Throws InputError for what contradicts itself or the kernel.
void apply_request(const Target& target, semantics::Launch& launch);

}  // namespace clverify::cli
