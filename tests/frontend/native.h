// Builds and runs a program with the system's GCC, as an oracle.
#pragma once

#include <fmt/core.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>

#include "support/source.h"

namespace clverify::frontend {

// Returns its standard output. `language` is "c" or "c++". The test fails unless the program exits with 0.
inline std::string run_natively(const std::string& source, const std::string& language) {
  const std::filesystem::path folder = std::filesystem::path(testing::TempDir()) / fmt::format("native-{}", getpid());
  std::filesystem::create_directories(folder);
  std::ofstream(folder / "source") << source;
  const std::string command = fmt::format(
      "cd '{}' && {} -w -Wno-packed-bitfield-compat -fwrapv -x {} source -o program -lm && ./program > output",
      folder.string(), language == "c" ? "gcc" : "g++", language);
  EXPECT_EQ(std::system(command.c_str()), 0);
  std::string output = std::filesystem::exists(folder / "output") ? read_file(folder / "output") : "";
  std::filesystem::remove_all(folder);
  return output;
}

}  // namespace clverify::frontend
