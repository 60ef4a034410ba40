// Writing that either succeeds whole or says why not.
#pragma once

#include <filesystem>
#include <string_view>

namespace clverify::cli {

// To standard output. Throws InputError, on a full disk say.
void write_output(std::string_view text);

// Makes the folder if need be. Readers see the old file or the new one, even after a kill. A link and the
// permissions stay. Throws InputError.
void write_atomically(const std::filesystem::path& path, std::string_view bytes);

}  // namespace clverify::cli
