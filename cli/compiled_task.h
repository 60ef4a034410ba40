// The work of a task itself: compile once, then check each kernel or program.
#pragma once

#include <memory>

#include "checker/fixes/variant.h"
#include "cli/task.h"
#include "ir/module.h"
#include "support/deadline.h"

namespace clverify::cli {

// No step throws: whatever stops it becomes an error or an obstacle in the outcome.
class CompiledTask {
 public:
  CompiledTask(const Task& task, const Deadline& deadline);

  const Plan& plan() const { return plan_; }
  Answer check(size_t subject, const Deadline& deadline) const;

  // Adds the stories, fix and picture that the task wants to a preliminary answer. They never change its verdict.
  Answer illustrate(size_t subject, Answer answer, const Deadline& deadline) const;

  const std::shared_ptr<const ir::Module>& module() const { return module_; }  // null for a trace, or after an error
  const std::vector<const ir::Function*>& kernels() const { return kernels_; }

 private:
  void compile(const Deadline& deadline);
  void choose_kernels();
  checker::KernelUnderCheck kernel_under_check(size_t subject) const;
  checker::Outcome run_checker(size_t subject, const Deadline& deadline) const;

  const Task& task_;
  Target target_;
  std::shared_ptr<const ir::Module> module_;
  std::vector<const ir::Function*> kernels_;
  Plan plan_;
};

inline constexpr const char* kOutOfTimeText = "the time limit ran out; raise it with `--timeout`";

}  // namespace clverify::cli
