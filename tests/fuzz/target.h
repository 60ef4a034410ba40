// What the fuzz targets share. Each lets only the errors that blame the input pass, so any other ends the program.
#pragma once

#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>

#include "cli/worker.h"
#include "support/error.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size);

namespace clverify::fuzz {

// A target that reads several kinds of file takes the kind from the first line of its input.
struct NamedText {
  explicit NamedText(std::string_view input)
      : name(input.substr(0, input.find('\n'))), text(input.substr(std::min(name.size() + 1, input.size()))) {}

  std::string name;
  std::string_view text;
};

inline std::string_view text_of(const uint8_t* data, size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

// A folder of this process's own, which goes with it.
class Scratch {
 public:
  Scratch() { std::filesystem::create_directory(folder); }
  ~Scratch() { std::filesystem::remove_all(folder); }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  std::filesystem::path write(const std::string& name, std::string_view text) const {
    std::filesystem::remove(folder / name);  // some file systems flush a file that is rewritten
    std::ofstream(folder / name, std::ios::binary) << text;
    return folder / name;
  }

  const std::filesystem::path folder =
      std::filesystem::temp_directory_path() / ("clverify-fuzz-" + std::to_string(getpid()));
};

// An error that blames the input is no fault.
inline int try_named_text(void (*read)(const NamedText&), const uint8_t* data, size_t size) {
  cli::enlarge_stack();
  try {
    read(NamedText(text_of(data, size)));
  } catch (const LocatedError&) {
  }
  return 0;
}

}  // namespace clverify::fuzz
