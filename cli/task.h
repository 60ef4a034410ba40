// One thing to compile and check, and what comes of it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "checker/outcome/outcome.h"
#include "cli/target.h"

namespace clverify::cli {

struct Task {
  enum class Input : uint8_t { Kernels, Host, Trace, Concurrent };

  Input input = Input::Kernels;
  std::vector<std::string> sources;       // one file, or all the units of a host
  std::vector<std::string> kernel_files;  // that a host may open
  std::vector<std::string> host_arguments;
  std::vector<std::string> skipped_kernels;  // other tasks check these, at their own launches
  SettingList settings;
  bool is_cpp = false;  // whatever the host's files are called
  bool is_syntax_only = false;
  bool wants_fixes = false;
  bool wants_stories = false;
  bool wants_pictures = false;
};

// A file that the result depends on, and the hash of its text; empty if there must be no such file.
struct Dependency {
  std::string path;
  std::string hash;

  auto operator<=>(const Dependency&) const = default;
};

// What compiling a task showed.
struct Plan {
  checker::Outcome compilation;            // warnings, and errors or obstacles if it failed
  std::vector<checker::Outcome> subjects;  // the name and place of each kernel or program to check
  std::vector<Dependency> dependencies;    // empty unless they are all known
};

struct Answer {
  checker::Outcome outcome;
  bool is_final = false;        // more time would not change it
  bool is_preliminary = false;  // the same verdict follows, with fixes, stories or a picture
};

struct TaskResult {
  std::optional<Plan> plan;
  std::vector<std::optional<Answer>> answers;  // for each subject
};

}  // namespace clverify::cli
