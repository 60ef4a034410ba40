#include "cli/files.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstring>
#include <tuple>

#include "support/error.h"

namespace clverify::cli {
namespace {

bool write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor, bytes.data(), bytes.size());
    if (written < 0) return false;
    bytes.remove_prefix(static_cast<size_t>(written));
  }
  return true;
}

// Returns the errno of the step that failed, or 0.
int write_and_rename(const std::filesystem::path& draft, const std::filesystem::path& path, std::string_view bytes) {
  const int descriptor = open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (descriptor < 0) return errno;
  if (struct stat old{}; stat(path.c_str(), &old) == 0) {
    std::ignore = fchown(descriptor, old.st_uid, old.st_gid);  // only root may give a file away
    fchmod(descriptor, old.st_mode);
  }
  int error = write_all(descriptor, bytes) ? 0 : errno;
  if (close(descriptor) != 0 && error == 0) error = errno;
  if (error == 0 && rename(draft.c_str(), path.c_str()) != 0) error = errno;
  if (error != 0) unlink(draft.c_str());
  return error;
}

}  // namespace

void write_output(std::string_view text) {
  if (!write_all(STDOUT_FILENO, text)) {
    throw InputError({}, fmt::format("cannot write to standard output: {}", std::strerror(errno)));
  }
}

void write_atomically(const std::filesystem::path& path, std::string_view bytes) {
  std::error_code ignored;  // opening the draft gives the cause
  std::filesystem::create_directories(path.parent_path(), ignored);
  const bool is_link = std::filesystem::is_symlink(path, ignored) && std::filesystem::exists(path, ignored);
  const std::filesystem::path target = is_link ? std::filesystem::canonical(path) : path;
  if (std::filesystem::is_other(target, ignored)) throw InputError({path.string()}, "this is not a regular file");
  const auto now = std::filesystem::file_time_type::clock::now().time_since_epoch().count();
  const std::filesystem::path draft = target.parent_path() / fmt::format(".clverify-{}-{}", getpid(), now);

  // Ctrl-C waits until the draft is renamed or removed.
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  sigprocmask(SIG_BLOCK, &all, &before);
  const int error = write_and_rename(draft, target, bytes);
  sigprocmask(SIG_SETMASK, &before, nullptr);
  if (error != 0) throw InputError({path.string()}, fmt::format("cannot write this file: {}", std::strerror(error)));
}

}  // namespace clverify::cli
