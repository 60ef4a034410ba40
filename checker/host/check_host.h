// The verdict on a host program or a recorded trace, with every launch that it makes.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "checker/outcome/outcome.h"
#include "checker/outcome/settings.h"

namespace clverify::checker {

struct HostInputs {
  std::vector<std::filesystem::path> kernel_files;
  std::vector<std::string> arguments;  // argv, from argv[1]
  std::optional<std::filesystem::path> device_profile;
};

Outcome check_host(semantics::Context& context, const std::shared_ptr<const ir::Module>& host, const HostInputs& inputs,
                   const Settings& settings);

Outcome check_trace(semantics::Context& context, const std::filesystem::path& trace, const HostInputs& inputs,
                    const Settings& settings);

namespace host {

// The checks of a host or trace, before what was found or left open is merged in.
Outcome outcome_without_faults(const Settings& settings);

}  // namespace host

}  // namespace clverify::checker
