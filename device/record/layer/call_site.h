// Where in its own source the recorded program makes the current call.
#pragma once

#include <optional>
#include <string>

namespace clverify::device {

struct CallSite {
  std::string file;
  int line = 0;
};

// The innermost frame with a source file that is neither the layer's, the loader's nor a system header's.
std::optional<CallSite> find_call_site();

}  // namespace clverify::device
