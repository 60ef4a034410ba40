include(${PROJECT_SOURCE_DIR}/cmake/Embed.cmake)
clverify_embed(html/page.css)
clverify_embed(html/player.js)

file(CONFIGURE OUTPUT version.h CONTENT [[
#pragma once

namespace clverify::report {
inline constexpr const char* kVersion = "@PROJECT_VERSION@";
}
]] @ONLY)
