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
#include <nlohmann/json.hpp>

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

void append_line(const std::filesystem::path& path, std::ios::openmode mode, const std::string& line) {
  if (!(std::ofstream(path, mode) << line << std::endl)) {
    throw InputError({path.string()}, fmt::format("cannot write this file: {}", std::strerror(errno)));
  }
}

// Signals that ask this process to stop go to the command instead, so that its trace still gets an end.
int run_to_end(std::vector<std::string> command) {
  std::vector<char*> words;
  words.reserve(command.size() + 1);
  for (std::string& word : command) words.push_back(word.data());
  words.push_back(nullptr);

  sigset_t awaited;
  sigset_t usual;
  sigemptyset(&awaited);
  for (const int signal : {SIGCHLD, SIGINT, SIGTERM, SIGHUP}) sigaddset(&awaited, signal);
  std::signal(SIGCHLD, SIG_DFL);
  sigprocmask(SIG_BLOCK, &awaited, &usual);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &usual);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
  pid_t child = 0;
  const int error = posix_spawnp(&child, words[0], nullptr, &attributes, words.data(), environ);
  posix_spawnattr_destroy(&attributes);

  int status = 0;
  while (error == 0 && waitpid(child, &status, WNOHANG) == 0) {
    siginfo_t signal{};
    // The terminal sends its own signals to the command as well.
    if (sigwaitinfo(&awaited, &signal) > 0 && signal.si_signo != SIGCHLD && signal.si_code != SI_KERNEL) {
      kill(child, signal.si_signo);
    }
  }
  sigprocmask(SIG_SETMASK, &usual, nullptr);
  if (error != 0) throw InputError({command[0]}, fmt::format("cannot run this command: {}", std::strerror(error)));
  return status;
}

Recording record_into(const std::vector<std::string>& command, const std::filesystem::path& file) {
  const char* other_layers = std::getenv("OPENCL_LAYERS");
  // The last layer of the list is the nearest to the program.
  const std::string layers = (other_layers != nullptr ? std::string(other_layers) + ":" : "") + layer_path().string();
  const nlohmann::json start{{"command", command}, {"folder", std::filesystem::current_path().string()}};
  append_line(file, std::ios::trunc,
              fmt::format("{}{}\n{}", checker::trace::kMagic, checker::trace::kVersion,
                          start.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace)));
  const uintmax_t size_without_calls = std::filesystem::file_size(file);
  setenv("OPENCL_LAYERS", layers.c_str(), 1);
  setenv(checker::trace::kPathVariable, file.c_str(), 1);
  setenv("PYOPENCL_NO_CACHE", "1", 1);  // its cache would load binaries instead of source

  const int status = run_to_end(command);
  if (std::filesystem::file_size(file) == size_without_calls) {
    throw InputError({command[0]},
                     "the recording layer never started: the command made no OpenCL call, or does not go through an "
                     "ICD loader with layers (ocl-icd 2.3 or later), or runs under a wrapper such as `oclgrind`");
  }
  const Recording recording =
      WIFSIGNALED(status) ? Recording{128 + WTERMSIG(status), WTERMSIG(status)} : Recording{WEXITSTATUS(status)};
  append_line(file, std::ios::app,
              nlohmann::json{{"exit", recording.exit_status}, {"signal", recording.signal}}.dump());
  return recording;
}

}  // namespace

Recording record(const std::vector<std::string>& command, const std::filesystem::path& trace) {
  std::error_code error;
  if (const auto status = std::filesystem::status(trace, error); exists(status) && !is_regular_file(status)) {
    throw InputError({trace.string()}, "a trace must be a regular file");
  }
  const std::filesystem::path partial = std::filesystem::absolute(fmt::format("{}.{}.part", trace.string(), getpid()));
  Recording recording;
  try {
    recording = record_into(command, partial);
  } catch (const InputError&) {
    std::filesystem::remove(partial, error);
    throw;
  }
  std::filesystem::rename(partial, trace, error);
  if (error) throw InputError({partial.string()}, "cannot give the trace its name: " + error.message());
  return recording;
}

}  // namespace clverify::device
