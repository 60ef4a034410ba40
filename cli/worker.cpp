#include "cli/worker.h"

#include <fmt/core.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>
#include <csignal>
#include <cstring>
#include <system_error>
#include <utility>

#include "cli/compiled_task.h"
#include "cli/wire.h"

namespace clverify::cli {
namespace {

// Linux leaves 128 MiB free below the main stack, whatever its limit was at the start.
constexpr rlim_t kStackBytes = rlim_t{120} << 20;

// The address sanitizer reserves terabytes, which a limit would count.
#ifdef CLVERIFY_SANITIZE
constexpr bool kCanLimitMemory = false;
#else
constexpr bool kCanLimitMemory = true;
#endif

struct Assignment {
  size_t subject = 0;
  Seconds time{};
};

template <class Resource>
void set_soft_limit(Resource resource, rlim_t bytes) {
  rlimit limit{};
  getrlimit(resource, &limit);
  limit.rlim_cur = std::min(bytes, limit.rlim_max);
  setrlimit(resource, &limit);
}

void send_message(int socket, const std::string& message) {
  const std::string bytes = pack({message});
  for (std::string_view rest = bytes; !rest.empty();) {
    const ssize_t sent = send(socket, rest.data(), rest.size(), MSG_NOSIGNAL);
    if (sent < 0) _exit(1);
    rest.remove_prefix(static_cast<size_t>(sent));
  }
}

// It is noexcept because nothing may unwind into the parent's code.
[[noreturn]] void serve(int socket, const Task& task, Seconds compile_time) noexcept {
  const CompiledTask compiled(task, Deadline::after(compile_time));
  send_message(socket, encode(compiled.plan()));
  Assignment next;
  while (recv(socket, &next, sizeof next, MSG_WAITALL) == sizeof next) {
    const Deadline deadline = Deadline::after(next.time);
    Answer answer = compiled.check(next.subject, deadline);
    send_message(socket, encode(answer));
    if (answer.is_preliminary)
      send_message(socket, encode(compiled.illustrate(next.subject, std::move(answer), deadline)));
  }
  _exit(0);
}

}  // namespace

void enlarge_stack() { set_soft_limit(RLIMIT_STACK, kStackBytes); }

Worker::Worker(const Task& task, Seconds compile_time, uint64_t memory_bytes) {
  start([&](int socket) {
    if (kCanLimitMemory && memory_bytes != 0) set_soft_limit(RLIMIT_DATA, memory_bytes);
    serve(socket, task, compile_time);
  });
}

Worker::Worker(const std::function<std::string()>& job) {
  start([&](int socket) noexcept { send_message(socket, job()); });
}

void Worker::start(const std::function<void(int socket)>& body) {
  std::array<int, 2> ends{};
  const pid_t parent = getpid();
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0 || (process_ = fork()) < 0) {
    throw std::system_error(errno, std::generic_category(), "cannot start a worker; try fewer `--jobs`");
  }
  if (process_ == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent) _exit(1);
    close(ends[0]);
    enlarge_stack();
    body(ends[1]);
    _exit(0);
  }
  close(ends[1]);
  socket_ = ends[0];
}

Worker::~Worker() {
  if (process_ > 0) {
    kill(process_, SIGKILL);
    waitpid(process_, nullptr, 0);
  }
  close(socket_);
}

// If the process has died, the next `receive` says so.
void Worker::assign(size_t subject, Seconds time) const {
  const Assignment assignment{subject, time};
  send(socket_, &assignment, sizeof assignment, MSG_NOSIGNAL);
}

bool Worker::receive() {
  std::array<char, 1 << 16> buffer;
  const ssize_t size = recv(socket_, buffer.data(), buffer.size(), 0);
  if (size > 0) inbox_.append(buffer.data(), static_cast<size_t>(size));
  is_alive_ = size > 0;
  return is_alive_;
}

std::optional<std::string> Worker::take_message() {
  std::string_view rest = inbox_;
  std::optional<std::string> message(take_packed(rest));
  inbox_.erase(0, inbox_.size() - rest.size());
  return message;
}

std::optional<std::string> Worker::await_message(Seconds time) {
  const auto end = std::chrono::steady_clock::now() + time;
  for (;;) {
    if (std::optional<std::string> message = take_message()) return message;
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(end - std::chrono::steady_clock::now());
    pollfd readable{socket_, POLLIN, 0};
    if (left.count() <= 0) return std::nullopt;
    if (poll(&readable, 1, static_cast<int>(std::min<int64_t>(left.count(), INT_MAX))) > 0 && !receive())
      return std::nullopt;
  }
}

std::string Worker::cause_of_death() {
  int status = 0;
  waitpid(std::exchange(process_, -1), &status, 0);
  if (!WIFSIGNALED(status)) return fmt::format("the check ended early, with status {}", WEXITSTATUS(status));
  if (WTERMSIG(status) == SIGKILL) return "the check was killed, perhaps because the system ran out of memory";
  return fmt::format("a bug in clverify stopped the check: {}", strsignal(WTERMSIG(status)));
}

}  // namespace clverify::cli
