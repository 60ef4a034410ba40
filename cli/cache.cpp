// An entry is named after its task, and replaced when the sources change, so the cache does not grow with edits. It
// starts with a checksum that also covers the build's id: a damaged entry, or another build's, is simply a miss.
#include "cli/cache.h"

#include <fmt/core.h>
#include <link.h>
#include <xxhash.h>

#include <algorithm>
#include <cstdlib>
#include <set>

#include "cli/files.h"
#include "cli/wire.h"
#include "support/error.h"

namespace clverify::cli {
namespace {

std::string hash_of(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

// The program's ELF notes, among which the linker put a hash of its code.
std::string build_notes() {
  std::string notes;
  const auto read_first_object = [](dl_phdr_info* object, size_t /*size*/, void* out) {
    for (const auto& segment : std::span(object->dlpi_phdr, object->dlpi_phnum)) {
      if (segment.p_type != PT_NOTE) continue;
      // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as numbers
      const auto* bytes = reinterpret_cast<const char*>(object->dlpi_addr + segment.p_vaddr);
      static_cast<std::string*>(out)->append(bytes, segment.p_memsz);
    }
    return 1;
  };
  dl_iterate_phdr(read_first_object, &notes);
  return notes;
}

std::string checksum_of(std::string_view body) { return hash_of(build_notes() + hash_of(body)); }

std::string hash_of_file(const std::string& path) {
  std::error_code error;
  if (!std::filesystem::is_regular_file(path, error)) return "";
  try {
    return hash_of(SourceFile::read(path)->text());
  } catch (const InputError&) {
    return "unreadable";
  }
}

// Which names `#include` may have asked for, to be given this file from one of the folders.
std::set<std::filesystem::path> include_names(const std::filesystem::path& file,
                                              const std::set<std::filesystem::path>& folders) {
  std::set<std::filesystem::path> names;
  for (const std::filesystem::path& folder : folders) {
    names.insert(std::filesystem::absolute(file).lexically_relative(std::filesystem::absolute(folder / ".")));
  }
  return names;
}

}  // namespace

std::vector<Dependency> dependencies_of(const ir::Origin& origin, const std::vector<std::string>& include_folders) {
  std::map<std::string, std::string> hashes;
  std::set<std::filesystem::path> folders(include_folders.begin(), include_folders.end());
  folders.insert("");
  for (const auto* files : {&origin.units, &origin.includes}) {
    for (const auto& file : *files) {
      if (file->text().find("__has_include") != std::string::npos) return {};
      hashes[file->name()] = hash_of(file->text());
      folders.insert(std::filesystem::path(file->name()).parent_path());
    }
  }
  for (const auto& file : origin.includes) {
    for (const std::filesystem::path& name : include_names(file->name(), folders)) {
      for (const std::filesystem::path& folder : folders) {
        const std::string rival = (folder / name).string();
        std::error_code error;
        if (!std::filesystem::is_regular_file(rival, error)) hashes.try_emplace(rival);
      }
    }
  }
  std::vector<Dependency> dependencies;
  dependencies.reserve(hashes.size());
  for (const auto& [path, hash] : hashes) dependencies.push_back({path, hash});
  return dependencies;
}

std::filesystem::path Cache::default_folder() {
  const char* cache_home = std::getenv("XDG_CACHE_HOME");
  if (cache_home != nullptr && *cache_home == '/') return std::filesystem::path(cache_home) / "clverify";
  const char* home = std::getenv("HOME");
  return home != nullptr && *home == '/' ? std::filesystem::path(home) / ".cache/clverify" : "";
}

std::filesystem::path Cache::entry_of(const Task& task) const {
  std::vector<std::string> parts = {
      std::filesystem::current_path().string(), pack(task.sources), pack(task.skipped_kernels),
      fmt::format("{} {} {} {} {} {}", memory_limit_, static_cast<int>(task.input), task.is_syntax_only,
                  task.wants_fixes, task.wants_stories, task.wants_pictures)};
  for (const Setting& setting : task.settings) parts.push_back(setting.key + "=" + setting.value);
  return folder_ / hash_of(pack(parts));
}

bool Cache::is_current(const Dependency& dependency) {
  const auto [entry, is_new] = hashes_.try_emplace(dependency.path);
  if (is_new) entry->second = hash_of_file(dependency.path);
  return entry->second == dependency.hash;
}

TaskResult Cache::find(const Task& task) {
  if (folder_.empty()) return {};
  std::string bytes;
  try {
    bytes = read_file(entry_of(task));
  } catch (const InputError&) {
    return {};
  }
  std::string_view body = bytes;
  const std::optional<std::string_view> checksum = take_packed(body);
  if (checksum != checksum_of(body)) return {};
  Plan plan = decode_plan(take_packed(body).value_or(""));
  if (!std::all_of(plan.dependencies.begin(), plan.dependencies.end(),
                   [&](const Dependency& dependency) { return is_current(dependency); })) {
    return {};
  }
  TaskResult result{std::move(plan)};
  while (const auto answer = take_packed(body)) {
    result.answers.push_back(answer->empty() ? std::nullopt : std::optional(decode_answer(*answer)));
  }
  return result;
}

void Cache::store(const Task& task, const TaskResult& result) const {
  if (folder_.empty() || !result.plan || result.plan->dependencies.empty()) return;
  std::vector<std::string> parts = {encode(*result.plan)};
  for (const std::optional<Answer>& answer : result.answers) {
    parts.push_back(answer && answer->is_final && !answer->is_preliminary ? encode(*answer) : "");
  }
  const std::string body = pack(parts);
  try {
    write_atomically(entry_of(task), pack({checksum_of(body)}) + body);
  } catch (const InputError&) {
    return;
  }
}

}  // namespace clverify::cli
