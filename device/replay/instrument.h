// The OpenCL C program that replays a scene. It holds no text of the user's, only the kernel's instructions.
#pragma once

#include <string>

#include "device/replay/scene.h"
#include "device/replay/sites.h"

namespace clverify::device {

struct InstrumentedProgram {
  std::string source;  // of the kernel `replay` in runtime/rounds.cl
  uint64_t local_bytes = 0;
  bool needs_doubles = false;
};

// Throws Unavailable for an instruction that has no meaning on a device.
InstrumentedProgram instrument(const Scene& scene, const Sites& sites, const Layout& layout);

}  // namespace clverify::device
