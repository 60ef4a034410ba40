// A forked process that compiles one task and checks the subjects it is given, so that a crash, a stuck solver or a
// runaway allocation costs only that subject.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <functional>
#include <optional>
#include <string>

#include "cli/task.h"

namespace clverify::cli {

using Seconds = std::chrono::duration<double>;

// Its first message is the task's Plan, and each later one an Answer for the subject it was last given.
class Worker {
 public:
  Worker(const Task& task, Seconds compile_time, uint64_t memory_bytes);
  explicit Worker(const std::function<std::string()>& job);  // one whose only message is what `job` returns
  ~Worker();                                                 // ends and reaps the process
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;

  int descriptor() const { return socket_; }
  void assign(size_t subject, Seconds time) const;

  bool receive();  // once the descriptor is readable; false if the process has died
  std::optional<std::string> take_message();
  std::optional<std::string> await_message(Seconds time);  // nullopt if the process dies, or takes longer
  bool is_alive() const { return is_alive_; }              // as far as `receive` has seen

  std::string cause_of_death();  // reaps it

 private:
  void start(const std::function<void(int socket)>& body);

  bool is_alive_ = true;
  pid_t process_ = -1;
  int socket_ = -1;
  std::string inbox_;
};

// Lets this process recurse as deeply as its address space allows.
void enlarge_stack();

}  // namespace clverify::cli
