#include "report/sources.h"

#include <algorithm>

#include "support/error.h"

namespace clverify::report {

const SourceFile* Sources::find(const checker::Finding& finding, const std::string& name) {
  if (const auto& launch = finding.witness.launch) {
    for (const auto* files : {&launch->program.units, &launch->program.includes}) {
      for (const auto& file : *files) {
        if (file->name() == name && file->line_origins().empty()) return file.get();
      }
    }
  }
  const auto [found, is_new] = files_.try_emplace(name);
  try {
    if (is_new) found->second = SourceFile::read(name);
  } catch (const InputError&) {
    return nullptr;
  }
  return found->second.get();
}

std::vector<DiffLine> diff_of(const checker::Finding& finding) {
  const checker::Fix& fix = finding.fix.value();
  Sources sources;
  const SourceFile* file = sources.find(finding, fix.file);
  std::vector<DiffLine> lines;
  uint32_t next = 1;  // the first line that has not been passed
  const auto add_context = [&](uint32_t number) {
    if (file == nullptr || number < next) return;
    if (number > next && !lines.empty()) lines.push_back({'@'});
    lines.push_back({' ', number, std::string(file->line(number))});
    next = number + 1;
  };
  for (const checker::Hunk& hunk : fix.hunks) {
    add_context(hunk.line - 1);
    next = hunk.line;
    for (const std::string& text : hunk.removed) lines.push_back({'-', next++, text});
    for (const std::string& text : hunk.added) lines.push_back({'+', 0, text});
    add_context(next);
  }
  return lines;
}

std::string heading_of(const checker::Fix& fix) {
  return fix.description + "; the kernel is then proved" + (fix.is_conditional ? ", under inferred preconditions" : "");
}

}  // namespace clverify::report
