#include "device/record/record.h"

#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <limits>
#include <nlohmann/json.hpp>
#include <optional>

#include "checker/trace/format.h"
#include "support/error.h"

namespace clverify::device {
namespace {

// Beside the program in a build, and under lib/ once it is installed.
std::filesystem::path layer_path() {
  const std::filesystem::path folder = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  for (const std::filesystem::path& place : {folder, folder.parent_path() / "lib/clverify"}) {
    if (std::filesystem::exists(place / CLVERIFY_LAYER_FILE)) return place / CLVERIFY_LAYER_FILE;
  }
  throw InputError({(folder / CLVERIFY_LAYER_FILE).string()}, "the recording layer is missing; install clverify again");
}

// The trace, under another name until it is whole.
class Draft {
 public:
  explicit Draft(const std::filesystem::path& trace)
      : path(std::filesystem::absolute(fmt::format("{}.{}.part", trace.string(), getpid()))), trace_(trace) {}
  ~Draft() { unlink(path.c_str()); }
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;

  void write_line(const std::string& line, std::ios::openmode mode) const {
    if (!(std::ofstream(path, mode) << line << std::endl)) refuse();
  }

  // A kill or a full disk can stop the layer in the middle of a line. On a full disk, the first write fails too.
  void publish(const std::string& last_line) const {
    const std::optional<uintmax_t> cut = start_of_unfinished_line();
    write_line(last_line, std::ios::app);
    if (cut) {
      std::filesystem::resize_file(path, *cut);
      write_line(last_line, std::ios::app);
    }
    if (rename(path.c_str(), trace_.c_str()) != 0) refuse();
  }

  const std::filesystem::path path;

 private:
  std::optional<uintmax_t> start_of_unfinished_line() const {
    std::ifstream file(path, std::ios::binary);
    if (file.seekg(-1, std::ios::end).peek() == '\n') return std::nullopt;
    file.seekg(0);
    uintmax_t start = 0;
    while (file.ignore(std::numeric_limits<std::streamsize>::max(), '\n').good()) start += file.gcount();
    return start;
  }

  [[noreturn]] void refuse() const {
    throw InputError({trace_.string()}, fmt::format("cannot write this file: {}", std::strerror(errno)));
  }

  std::filesystem::path trace_;
};

// Holds back the signals that ask this process to stop, and that tell of its child.
struct HeldSignals {
  HeldSignals() {
    sigemptyset(&held);
    for (const int signal : {SIGCHLD, SIGINT, SIGQUIT, SIGTERM, SIGHUP}) sigaddset(&held, signal);
    std::signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_BLOCK, &held, &usual);
  }
  ~HeldSignals() { sigprocmask(SIG_SETMASK, &usual, nullptr); }
  HeldSignals(const HeldSignals&) = delete;
  HeldSignals& operator=(const HeldSignals&) = delete;

  sigset_t held{};
  sigset_t usual{};
};

// Signals that ask this process to stop go to the command instead, so that its trace still gets an end.
int run_to_end(std::vector<std::string> command, const HeldSignals& signals) {
  std::vector<char*> words;
  words.reserve(command.size() + 1);
  for (std::string& word : command) words.push_back(word.data());
  words.push_back(nullptr);

  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &signals.usual);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
  pid_t child = 0;
  const int error = posix_spawnp(&child, words[0], nullptr, &attributes, words.data(), environ);
  posix_spawnattr_destroy(&attributes);

  int status = 0;
  while (error == 0 && waitpid(child, &status, WNOHANG) == 0) {
    siginfo_t signal{};
    // The terminal sends its own signals to the command as well.
    if (sigwaitinfo(&signals.held, &signal) > 0 && signal.si_signo != SIGCHLD && signal.si_code != SI_KERNEL) {
      kill(child, signal.si_signo);
    }
  }
  if (error != 0) throw InputError({command[0]}, fmt::format("cannot run this command: {}", std::strerror(error)));
  return status;
}

void announce_layer(const std::filesystem::path& trace) {
  const char* other_layers = std::getenv("OPENCL_LAYERS");
  // The last layer of the list is the nearest to the program.
  const std::string layers = (other_layers != nullptr ? std::string(other_layers) + ":" : "") + layer_path().string();
  setenv("OPENCL_LAYERS", layers.c_str(), 1);
  setenv(checker::trace::kPathVariable, trace.c_str(), 1);
  setenv("PYOPENCL_NO_CACHE", "1", 1);  // its cache would load binaries instead of source
}

}  // namespace

Recording record(const std::vector<std::string>& command, const std::filesystem::path& trace) {
  std::error_code error;
  if (std::filesystem::is_other(trace, error) || std::filesystem::is_directory(trace, error)) {
    throw InputError({trace.string()}, "a trace must be a regular file");
  }
  const HeldSignals signals;
  const Draft draft(trace);
  const nlohmann::json start{{"command", command}, {"folder", std::filesystem::current_path().string()}};
  draft.write_line(fmt::format("{}{}\n{}", checker::trace::kMagic, checker::trace::kVersion,
                               start.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace)),
                   std::ios::trunc);
  const uintmax_t size_without_calls = std::filesystem::file_size(draft.path);
  announce_layer(draft.path);

  const int status = run_to_end(command, signals);
  if (std::filesystem::file_size(draft.path) == size_without_calls) {
    throw InputError({command[0]},
                     "the recording layer never started: the command made no OpenCL call, or does not go through an "
                     "ICD loader with layers (ocl-icd 2.3 or later), or runs under a wrapper such as `oclgrind`");
  }
  const Recording recording =
      WIFSIGNALED(status) ? Recording{128 + WTERMSIG(status), WTERMSIG(status)} : Recording{WEXITSTATUS(status)};
  draft.publish(nlohmann::json{{"exit", recording.exit_status}, {"signal", recording.signal}}.dump());
  return recording;
}

}  // namespace clverify::device
