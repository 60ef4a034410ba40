#include "device/record/layer/call_site.h"

#include <backtrace.h>
#include <dlfcn.h>
#include <unistd.h>

#include <cstdint>
#include <filesystem>
#include <string_view>

namespace clverify::device {
namespace {

// Bindings lie a few frames deep. Beyond that, an interpreter's stack has nothing to find.
constexpr int kMostFrames = 24;

struct Search {
  std::optional<CallSite> site;
  int frames = 0;
};

void ignore_error(void* /*data*/, const char* /*message*/, int /*number*/) {}

bool is_plumbing(uintptr_t address) {
  Dl_info library{};
  // NOLINTNEXTLINE(performance-no-int-to-ptr): libbacktrace gives addresses as numbers.
  if (dladdr(reinterpret_cast<void*>(address), &library) == 0) return false;
  const std::string_view path = library.dli_fname;
  return path.ends_with(CLVERIFY_LAYER_FILE) || path.find("libOpenCL") != std::string_view::npos;
}

int visit_frame(void* data, uintptr_t address, const char* file, int line, const char* /*function*/) {
  Search& search = *static_cast<Search*>(data);
  const std::string_view path = file != nullptr ? file : "";
  const bool is_own = line > 0 && path.find("/usr/include/") == std::string_view::npos &&
                      path.find("/include/c++/") == std::string_view::npos &&
                      path.find("/CL/") == std::string_view::npos;
  // The debug information of a distribution's libraries names files that are not there.
  if (is_own && !is_plumbing(address) && access(file, R_OK) == 0) {
    search.site = CallSite{std::filesystem::absolute(path).lexically_normal().string(), line};
  }
  return search.site || ++search.frames == kMostFrames ? 1 : 0;
}

}  // namespace

std::optional<CallSite> find_call_site() {
  static backtrace_state* const kState = backtrace_create_state(nullptr, 1, ignore_error, nullptr);
  Search search;
  backtrace_full(kState, 0, visit_frame, ignore_error, &search);
  return search.site;
}

}  // namespace clverify::device
