// Each task gets a worker, which compiles it and is then handed its subjects one by one. If the worker dies or overruns
// its time, that subject is inconclusive and a new worker goes on with the rest. When no task is left to start, idle
// jobs join a task that has been running for a while. Results are stored by position, so their order never depends on
// who finished first.
#include "cli/scheduler.h"

#include <poll.h>

#include <algorithm>
#include <deque>
#include <list>
#include <utility>

#include "cli/compiled_task.h"
#include "cli/wire.h"

namespace clverify::cli {
namespace {

using Clock = std::chrono::steady_clock;

constexpr Seconds kGrace{0.25};        // for a worker to notice its deadline, and report what it has
constexpr Seconds kHelpAfter{0.05};    // a second worker must compile again, which quick tasks would not repay
constexpr int kTickMilliseconds = 25;  // between looks at the clock
constexpr double kMaxShares = 3;       // most subjects need little time, so each may use a good part of what is left

struct Job {
  Job(size_t index, const Task& whole, Seconds time, uint64_t memory_bytes)
      : task(index), worker(whole, time, memory_bytes), allowed(time) {}

  size_t task;
  Worker worker;
  std::optional<size_t> subject;  // none while it compiles
  Clock::time_point since = Clock::now();
  Seconds allowed;
};

class Scheduler {
 public:
  Scheduler(const std::vector<Task>& tasks, const Limits& limits, Cache& cache)
      : tasks_(tasks), limits_(limits), cache_(cache), results_(tasks.size()), waiting_(tasks.size()) {
    for (size_t task = 0; task < tasks.size(); ++task) {
      results_[task] = cache.find(tasks[task]);
      queue_subjects(task);
      if (!results_[task].plan || !waiting_[task].empty()) unstarted_.push_back(task);
    }
  }

  std::vector<TaskResult> run(const ProgressListener& on_progress) {
    for (start_jobs(); !jobs_.empty(); start_jobs()) {
      std::vector<pollfd> descriptors;
      for (const Job& job : jobs_) descriptors.push_back({job.worker.descriptor(), POLLIN, 0});
      poll(descriptors.data(), descriptors.size(), kTickMilliseconds);
      auto descriptor = descriptors.begin();
      for (auto job = jobs_.begin(); job != jobs_.end(); ++descriptor) {
        if (attend(*job, descriptor->revents != 0)) {
          ++job;
          continue;
        }
        const size_t task = job->task;
        job = jobs_.erase(job);
        after_job(task);
      }
      const size_t unfinished = std::min(tasks_.size(), unstarted_.size() + jobs_.size());
      if (!jobs_.empty()) on_progress(tasks_.size() - unfinished, tasks_[jobs_.front().task]);
    }
    return std::move(results_);
  }

 private:
  Seconds time_left() const { return limits_.time_left_or(kDefaultSubjectTime); }

  Seconds next_share() const {
    if (!limits_.time) return kDefaultSubjectTime;
    size_t others = unstarted_.size();
    for (const Job& job : jobs_) others += waiting_[job.task].size();
    const size_t rounds = 1 + others / limits_.jobs;
    return time_left() / std::min(static_cast<double>(rounds), kMaxShares);
  }

  void queue_subjects(size_t task) {
    for (size_t subject = 0; subject < results_[task].answers.size(); ++subject) {
      if (!results_[task].answers[subject]) waiting_[task].push_back(subject);
    }
  }

  void start_jobs() {
    while (jobs_.size() < limits_.jobs && !unstarted_.empty()) {
      const size_t task = unstarted_.front();
      unstarted_.pop_front();
      if (time_left().count() <= 0) {
        give_up(task, kOutOfTimeText);
      } else {
        jobs_.emplace_back(task, tasks_[task], next_share(), limits_.memory_bytes);
      }
    }
    if (jobs_.size() == limits_.jobs || time_left().count() <= 0 || Clock::now() - limits_.start < kHelpAfter) return;
    const auto needy = std::find_if(jobs_.begin(), jobs_.end(), [&](const Job& job) {
      const auto joining = std::count_if(jobs_.begin(), jobs_.end(),
                                         [&](const Job& other) { return other.task == job.task && !other.subject; });
      return waiting_[job.task].size() > static_cast<size_t>(joining);
    });
    if (needy != jobs_.end()) jobs_.emplace_back(needy->task, tasks_[needy->task], time_left(), limits_.memory_bytes);
  }

  // False once the job is over.
  bool attend(Job& job, bool is_readable) {
    if (is_readable && !job.worker.receive()) return fail(job, job.worker.cause_of_death());
    std::optional<std::string> message = job.worker.take_message();
    for (; message && job.subject; message = job.worker.take_message()) {
      const Answer& answer = results_[job.task].answers[*job.subject].emplace(decode_answer(*message));
      if (!answer.is_preliminary) break;
    }
    if (!message) {
      const bool is_needless = !job.subject && results_[job.task].plan && waiting_[job.task].empty();
      const bool is_late = !is_readable && Clock::now() - job.since > job.allowed + kGrace;
      return is_late ? fail(job, kOutOfTimeText) : !is_needless;
    }
    if (!job.subject && !accept_plan(job.task, decode_plan(*message))) return false;
    if (waiting_[job.task].empty() || time_left().count() <= 0) return false;
    job.subject = waiting_[job.task].front();
    waiting_[job.task].pop_front();
    job.since = Clock::now();
    job.allowed = next_share();
    job.worker.assign(*job.subject, job.allowed);
    return true;
  }

  bool accept_plan(size_t task, Plan plan) {
    TaskResult& result = results_[task];
    if (!result.plan) {
      result.answers.resize(plan.subjects.size());
      result.plan = std::move(plan);
      queue_subjects(task);
      return true;
    }
    if (plan.dependencies == result.plan->dependencies && plan.subjects.size() == result.answers.size()) return true;
    const std::vector<Label>& obstacles = plan.compilation.obstacles;
    give_up(task, obstacles.empty() ? "the file changed while it was being checked" : obstacles.front().text);
    return false;
  }

  bool fail(const Job& job, const std::string& cause) {
    if (job.subject) {
      leave_undecided(job.task, *job.subject, cause);
    } else {
      give_up(job.task, cause);
    }
    return false;
  }

  void leave_undecided(size_t task, size_t subject, const std::string& cause) {
    if (results_[task].answers[subject]) return;  // only its illustrations failed
    checker::Outcome outcome = results_[task].plan.value().subjects[subject];
    outcome.obstacles.push_back({outcome.place, cause});
    results_[task].answers[subject] = Answer{std::move(outcome)};
  }

  void give_up(size_t task, const std::string& cause) {
    if (!results_[task].plan) {
      const Place file{tasks_[task].sources.front()};
      results_[task].plan = Plan{{.place = file, .obstacles = {{file, cause}}}};
    }
    for (const size_t subject : std::exchange(waiting_[task], {})) leave_undecided(task, subject, cause);
  }

  void after_job(size_t task) {
    if (std::any_of(jobs_.begin(), jobs_.end(), [&](const Job& job) { return job.task == task; })) return;
    if (!waiting_[task].empty()) unstarted_.push_front(task);
    cache_.store(tasks_[task], results_[task]);
  }

  const std::vector<Task>& tasks_;
  Limits limits_;
  Cache& cache_;

  std::vector<TaskResult> results_;
  std::vector<std::deque<size_t>> waiting_;  // the subjects of each task that no job has taken
  std::deque<size_t> unstarted_;
  std::list<Job> jobs_;
};

}  // namespace

std::vector<TaskResult> run_tasks(const std::vector<Task>& tasks, const Limits& limits, Cache& cache,
                                  const ProgressListener& on_progress) {
  return Scheduler(tasks, limits, cache).run(on_progress);
}

}  // namespace clverify::cli
