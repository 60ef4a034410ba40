// Runs a command with a layer in its ICD loader that writes its OpenCL calls to a trace.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace clverify::device {

struct Recording {
  int exit_status = 0;  // 128 plus the signal, if one ended the command
  int signal = 0;
};

// An existing trace is replaced only by one that has calls in it. Throws InputError if the layer never started.
Recording record(const std::vector<std::string>& command, const std::filesystem::path& trace);

}  // namespace clverify::device
