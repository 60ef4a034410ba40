// Answers from earlier runs. An entry holds one task, and counts only for the same build and the same sources.
#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "cli/task.h"
#include "ir/module.h"

namespace clverify::cli {

// The files that a module was compiled from, and those that would be included in their place if they existed.
std::vector<Dependency> dependencies_of(const ir::Origin& origin, const std::vector<std::string>& include_folders);

class Cache {
 public:
  // With an empty folder, it keeps nothing. The memory limit is part of the key, since a solver may give up at it.
  Cache(std::filesystem::path folder, uint64_t memory_limit)
      : folder_(std::move(folder)), memory_limit_(memory_limit) {}

  static std::filesystem::path default_folder();

  TaskResult find(const Task& task);  // as much as is stored and still true

  // Keeps the final answers. A cache that cannot be written only costs time, so it reports nothing.
  void store(const Task& task, const TaskResult& result) const;

 private:
  std::filesystem::path entry_of(const Task& task) const;
  bool is_current(const Dependency& dependency);

  std::filesystem::path folder_;
  uint64_t memory_limit_;
  std::map<std::string, std::string> hashes_;  // of the files seen so far
};

}  // namespace clverify::cli
