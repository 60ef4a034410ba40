// Where findings put a recorded call: at its line in the program's source if that is known, or else in the trace.
#pragma once

#include <map>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <string>

#include "checker/trace/trace_file.h"

namespace clverify::checker::trace {

class CallSites {
 public:
  explicit CallSites(const TraceFile& trace) : trace_(trace) {}

  SourceRange range_of(const nlohmann::json& record, uint32_t trace_line);

 private:
  const SourceFile& source(const std::string& path);

  const TraceFile& trace_;
  std::map<std::string, std::shared_ptr<const SourceFile>> sources_;
  std::map<uint32_t, SourceFile> trace_lines_;
};

// As short as it can be from the working folder.
std::filesystem::path shortened(const std::filesystem::path& path);

// Whether a file may be shown as the source of a program or a kernel.
bool is_text_file(const std::filesystem::path& path);

}  // namespace clverify::checker::trace
