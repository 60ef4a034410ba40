// A line on standard error that says how far a long run has got. It shows only on a terminal.
#pragma once

#include <chrono>
#include <string>

namespace clverify::cli {

class ProgressLine {
 public:
  explicit ProgressLine(size_t total);
  ~ProgressLine();  // erases it
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;

  void show(size_t done, const std::string& file);

 private:
  size_t total_;
  std::chrono::steady_clock::time_point next_update_;
  bool is_shown_ = false;
};

}  // namespace clverify::cli
