#include "cli/progress_line.h"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cstdio>

#include "cli/output.h"
#include "report/excerpt.h"

namespace clverify::cli {
namespace {

constexpr std::chrono::milliseconds kUpdateInterval(200);
constexpr const char* kEraseLine = "\r\x1b[K";

}  // namespace

ProgressLine::ProgressLine(size_t total)
    : total_(total), next_update_(std::chrono::steady_clock::now() + kUpdateInterval) {}

ProgressLine::~ProgressLine() {
  if (is_shown_) std::fputs(kEraseLine, stderr);
}

void ProgressLine::show(size_t done, const std::string& file) {
  const auto now = std::chrono::steady_clock::now();
  if (now < next_update_ || !is_terminal(STDERR_FILENO)) return;
  next_update_ = now + kUpdateInterval;
  winsize window{};
  ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
  // A line that wraps could not be erased.
  const size_t width = window.ws_col > 1 ? window.ws_col - 1 : 79;
  const std::string line = fmt::format("[{}/{}] checking {}", done, total_, file.substr(0, file.find('\n')));
  std::fputs((kEraseLine + report::printable(line.substr(0, width))).c_str(), stderr);
  is_shown_ = true;
}

}  // namespace clverify::cli
