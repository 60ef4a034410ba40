#include "support/source.h"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>

#include "support/error.h"

namespace clverify {
namespace {

constexpr uintmax_t kMaxFileBytes = uintmax_t{256} << 20;

std::string with_unix_line_ends(std::string_view text) {
  std::string result;
  result.reserve(text.size() + 1);
  for (size_t end = text.find('\r'); end != std::string_view::npos; end = text.find('\r')) {
    result.append(text.substr(0, end)).push_back('\n');
    text.remove_prefix(end + (text.substr(end).starts_with("\r\n") ? 2 : 1));
  }
  return result.append(text);
}

}  // namespace

std::string to_string(const Place& place) {
  if (place.line == 0) return place.file;
  if (place.column == 0) return fmt::format("{}:{}", place.file, place.line);
  return fmt::format("{}:{}:{}", place.file, place.line, place.column);
}

SourceFile::SourceFile(std::string name, std::string_view text, std::vector<Place> line_origins)
    : name_(std::move(name)), line_origins_(std::move(line_origins)), line_starts_{0} {
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    throw InputError({name_, 1}, "this file is UTF-16; save it as UTF-8");
  }
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  text_ = with_unix_line_ends(text);
  for (uint32_t at = 0; at < text_.size(); ++at) {
    if (text_[at] == '\n') line_starts_.push_back(at + 1);
    if (text_[at] == '\0') {
      throw InputError({name_, static_cast<uint32_t>(line_starts_.size())},
                       "this file holds a NUL byte, so it is binary or UTF-16; it must be UTF-8 text");
    }
  }
}

std::shared_ptr<const SourceFile> SourceFile::read(const std::filesystem::path& path) {
  return std::make_shared<const SourceFile>(path.string(), read_file(path));
}

std::string_view SourceFile::line(uint32_t number) const {
  if (number == 0 || number > line_starts_.size()) return {};
  const size_t end = number < line_starts_.size() ? line_starts_[number] - 1 : text_.size();
  return std::string_view(text_).substr(0, end).substr(line_starts_[number - 1]);
}

Place SourceRange::place() const {
  if (file == nullptr) return {};
  if (line == 0 || line > file->line_origins().size()) {
    return {file->name(), line, column, length, std::string(file->line(line))};
  }
  Place origin = file->line_origins()[line - 1];
  origin.column += std::max<uint32_t>(column, 1) - 1;
  origin.length = length;
  return origin;
}

std::string_view SourceRange::text() const {
  const std::string_view whole = file == nullptr ? std::string_view() : file->line(line);
  return column == 0 || column > whole.size() ? std::string_view() : whole.substr(column - 1, length);
}

std::string read_file(const std::filesystem::path& path) {
  std::error_code error;
  const uintmax_t size = std::filesystem::file_size(path, error);
  if (error == std::errc::not_supported) throw InputError({path.string()}, "this is not a regular file");
  if (error) throw InputError({path.string()}, "cannot read this file: " + error.message());
  if (size > kMaxFileBytes) throw InputError({path.string()}, "this file is larger than the limit of 256 MiB");
  std::string bytes(size, '\0');
  if (!std::ifstream(path, std::ios::binary).read(bytes.data(), static_cast<std::streamsize>(size))) {
    throw InputError({path.string()}, fmt::format("cannot read this file: {}", std::strerror(errno)));
  }
  return bytes;
}

}  // namespace clverify
