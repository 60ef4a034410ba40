clverify_embed(page.css.inc html/page.css)
clverify_embed(player.js.inc html/player.js)

file(CONFIGURE OUTPUT version.h CONTENT [[
#pragma once

namespace clverify::report {
inline constexpr const char* kVersion = "@PROJECT_VERSION@";
}
]] @ONLY)
