#include "checker/trace/call_sites.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "support/error.h"

namespace clverify::checker::trace {

std::filesystem::path shortened(const std::filesystem::path& path) {
  const std::filesystem::path relative = path.lexically_normal().lexically_proximate(std::filesystem::current_path());
  return relative.string().starts_with("..") ? path.lexically_normal() : relative;
}

bool is_text_file(const std::filesystem::path& path) {
  constexpr uintmax_t kMostBytes = uintmax_t{4} << 20;
  std::error_code error;
  if (std::filesystem::file_size(path, error) > kMostBytes) return false;
  try {
    return SourceFile::read(path) != nullptr;
  } catch (const InputError&) {
    return false;
  }
}

// A trace may be verified where the program's source is not.
const SourceFile& CallSites::source(const std::string& path) {
  std::shared_ptr<const SourceFile>& known = sources_[path];
  if (!known)
    known = is_text_file(path) ? SourceFile::read(shortened(path)) : std::make_shared<const SourceFile>(path, "");
  return *known;
}

SourceRange CallSites::range_of(const nlohmann::json& record, uint32_t trace_line) {
  if (record.contains("file")) {
    const SourceFile& file = source(record["file"].get<std::string>());
    const auto line = record.at("line").get<uint32_t>();
    const std::string_view text = file.line(line).substr(0, UINT16_MAX - 1);
    const size_t name = text.find(record.at("call").get<std::string>());
    const size_t start = name != std::string_view::npos ? name : std::min(text.find_first_not_of(" \t"), text.size());
    return {&file, line, static_cast<uint16_t>(start + 1), static_cast<uint16_t>(text.size() - start)};
  }
  const auto& name = record.at("call").get_ref<const std::string&>();
  std::string arguments = record.at("arguments").dump();
  arguments.front() = '(';
  arguments.back() = ')';
  const Place place{trace_.path().string(), trace_line, 1, 0, name + arguments};
  const auto& file = trace_lines_.try_emplace(trace_line, place.file, "", std::vector{place}).first->second;
  return {&file, 1, 1, static_cast<uint16_t>(name.size())};
}

}  // namespace clverify::checker::trace
