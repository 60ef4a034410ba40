// Runs tasks on workers, within the time limit.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "cli/cache.h"
#include "cli/task.h"
#include "cli/worker.h"

namespace clverify::cli {

struct Limits {
  std::optional<Seconds> time;  // for the whole run; without it, each subject gets kDefaultSubjectTime
  std::chrono::steady_clock::time_point start;
  size_t jobs = 1;
  uint64_t memory_bytes = 0;  // for each worker; 0 for any amount

  Seconds time_left_or(Seconds without_limit) const {
    return time ? *time - Seconds(std::chrono::steady_clock::now() - start) : without_limit;
  }
};

inline constexpr Seconds kDefaultSubjectTime{30};

// Told now and then how many tasks are done, and of one that is running.
using ProgressListener = std::function<void(size_t done, const Task& running)>;

// Every result has a plan, and an answer for each of its subjects.
std::vector<TaskResult> run_tasks(const std::vector<Task>& tasks, const Limits& limits, Cache& cache,
                                  const ProgressListener& on_progress);

}  // namespace clverify::cli
