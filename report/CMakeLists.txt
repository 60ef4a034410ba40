file(CONFIGURE OUTPUT version.h CONTENT [[
#pragma once

namespace clverify::report {
inline constexpr const char* kVersion = "@PROJECT_VERSION@";
}
]] @ONLY)
