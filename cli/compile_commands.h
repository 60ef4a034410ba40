// The defines, include folders and prefix headers that a build gives each host file, from its compile_commands.json.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "cli/target.h"

namespace clverify::cli {

// Those of all the sources together. `database` is the file or its folder. Throws InputError, also if a source is not
// in it, or if two sources give one macro different values.
SettingList settings_from_compile_commands(std::filesystem::path database, const std::vector<std::string>& sources);

}  // namespace clverify::cli
