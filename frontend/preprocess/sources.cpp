#include "frontend/preprocess/sources.h"

#include <algorithm>
#include <filesystem>

#include "models/headers.h"

namespace clverify::frontend {

const SplicedText& Sources::open(const SourceFile& file, bool is_builtin) {
  return texts_.emplace_back(file.text(), &file, is_builtin);
}

const SplicedText& Sources::make(const std::string& name, std::string_view text, bool is_builtin) {
  return open(*own_files_.emplace_back(std::make_shared<const SourceFile>(name, text)), is_builtin);
}

const SplicedText* Sources::find(const std::string& name, bool is_quoted, const SplicedText& from, Dialect dialect) {
  std::string path = name;
  std::replace(path.begin(), path.end(), '\\', '/');
  const bool is_host = !dialect.is_opencl();
  // A copy of a system or OpenCL header in the user's folders would need the rest of the system's.
  if (is_host && (!is_quoted || from.is_builtin || path.starts_with("CL/") || path.starts_with("OpenCL/"))) {
    if (const SplicedText* text = find_builtin(path)) return text;
  }
  const std::filesystem::path beside = std::filesystem::path(from.file->name()).parent_path();
  if (const SplicedText* text = is_quoted ? find_in(beside, path) : nullptr) return text;
  for (const std::string& folder : options_.include_folders) {
    if (const SplicedText* text = find_in(folder, path)) return text;
  }
  if (const SplicedText* text = is_host ? find_builtin(path) : nullptr) return text;
  // Drivers also look in the working folder, which is often where the kernel is.
  if (const SplicedText* text = find_in("", path)) return text;
  return find_in(beside, path);
}

const SplicedText* Sources::find_builtin(const std::string& name) {
  const std::string label = "<" + name + ">";
  const SplicedText*& text = by_path_[label];
  if (text == nullptr) {
    if (const std::optional<std::string_view> header = models::builtin_header(name)) text = &make(label, *header, true);
  }
  return text;
}

const SplicedText* Sources::find_in(const std::filesystem::path& folder, const std::string& name) {
  const std::filesystem::path path = (folder / name).lexically_normal();
  const auto [entry, is_new] = by_path_.try_emplace(path.string());
  if (!is_new) return entry->second;
  for (const std::shared_ptr<const SourceFile>& file : includes_) {
    if (std::filesystem::path(file->name()).lexically_normal() == path) return entry->second = &open(*file);
  }
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(folder / name, ignored)) return nullptr;
  // The name is normalised, but `..` after a symbolic link must be resolved by the system.
  const auto file = std::make_shared<const SourceFile>(path.string(), read_file(folder / name));
  return entry->second = &open(*includes_.emplace_back(file));
}

}  // namespace clverify::frontend
