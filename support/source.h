// Source text, and positions in it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace clverify {

// A position as users see it. It owns its text, so it outlives the program that it came from.
struct Place {
  std::string file;
  uint32_t line = 0;    // from 1; 0 if there is no position
  uint32_t column = 0;  // from 1, in bytes
  uint32_t length = 0;
  std::string line_text;

  bool operator==(const Place&) const = default;
};

// "file:line:column", or as much of that as is known.
std::string to_string(const Place& place);

class SourceFile {
 public:
  // Drops a byte-order mark and turns CRLF and CR into LF. Throws InputError for text that is not source code.
  // `line_origins` is for a kernel in a host's string literal: where each line of `text` starts in the host.
  SourceFile(std::string name, std::string_view text, std::vector<Place> line_origins = {});

  static std::shared_ptr<const SourceFile> read(const std::filesystem::path& path);

  const std::string& name() const { return name_; }
  const std::string& text() const { return text_; }
  const std::vector<Place>& line_origins() const { return line_origins_; }
  std::string_view line(uint32_t number) const;

 private:
  std::string name_;
  std::string text_;
  std::vector<Place> line_origins_;
  std::vector<uint32_t> line_starts_;
};

// A stretch of one line. The module that holds it keeps the file alive.
struct SourceRange {
  const SourceFile* file = nullptr;
  uint32_t line = 0;
  uint16_t column = 0;
  uint16_t length = 0;

  Place place() const;
  std::string_view text() const;
  bool operator==(const SourceRange&) const = default;
};

// The bytes of a regular file. Throws InputError.
std::string read_file(const std::filesystem::path& path);

}  // namespace clverify
