// The headers that hosts and .cvl programs include. The system's own are never read.
#pragma once

#include <optional>
#include <string_view>

namespace clverify::models {

// The text of `<name>`: "stdio.h", "CL/cl.h", "iostream", "civlc.cvh". The files are in models/include.
std::optional<std::string_view> builtin_header(std::string_view name);

}  // namespace clverify::models
