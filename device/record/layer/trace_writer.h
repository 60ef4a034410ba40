// Appends records to the trace, one system call each, so that a crash loses none and processes can share the file.
#pragma once

#include <cstdint>
#include <mutex>
#include <nlohmann/json.hpp>
#include <set>
#include <string>
#include <string_view>

namespace clverify::device {

using Record = nlohmann::ordered_json;

std::string to_base64(std::string_view bytes);

class TraceWriter {
 public:
  explicit TraceWriter(const char* path);

  // Adds the process.
  void write(Record record);

  // Writes the start of a call, with its thread and its place in the source. Returns its number.
  uint64_t write_call(std::string_view function, Record arguments, Record memory);

  // Returns the name of the bytes. Equal ones are written once.
  std::string write_data(std::string_view bytes);

 private:
  void append(std::string line) const;

  int file_;
  std::mutex mutex_;
  uint64_t calls_ = 0;
  std::set<std::string> data_names_;
};

}  // namespace clverify::device
