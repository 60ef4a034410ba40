// Who touches some bytes, for findings that name the host's line and the kernel's.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "semantics/launch.h"
#include "support/diagnostic.h"

namespace clverify::models::opencl {

struct Actor {
  std::string_view function;  // that enqueued the command; empty for the host itself
  SourceRange site;
  const ir::Function* kernel = nullptr;
  SourceRange kernel_line;
  bool is_callback = false;

  bool operator==(const Actor&) const = default;

  Actor at(SourceRange line) const { return {function, site, kernel, line, is_callback}; }

  std::string name() const;  // "kernel `scan`", "`clEnqueueReadBuffer`", "the host"

  // Labels its lines with what it does: "writes it".
  void label(std::vector<Label>& labels, std::string_view action) const;
};

// "`image`", but "the memory from line 12".
std::string name_of(const semantics::Object& object);

}  // namespace clverify::models::opencl
