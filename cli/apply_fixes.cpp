#include "cli/apply_fixes.h"

#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include "checker/fixes/hunks.h"
#include "cli/files.h"
#include "support/error.h"

namespace clverify::cli {
namespace {

struct FileEdit {
  std::vector<checker::Hunk> hunks;
  std::vector<std::pair<uint32_t, uint32_t>> spans;  // the lines from each fix's first change to its last
  std::vector<Label> descriptions;
  std::shared_ptr<const SourceFile> checked;
};

void add_fix(FileEdit& edit, const checker::Fix& fix) {
  const uint32_t first = fix.hunks.front().line;
  const auto last = static_cast<uint32_t>(fix.hunks.back().line + fix.hunks.back().removed.size());
  if (std::any_of(edit.spans.begin(), edit.spans.end(),
                  [&](const auto& span) { return span.first <= last && first <= span.second; })) {
    return;
  }
  edit.spans.emplace_back(first, last);
  edit.hunks.insert(edit.hunks.end(), fix.hunks.begin(), fix.hunks.end());
  edit.descriptions.push_back({{fix.file, first}, fix.description});
}

void rewrite(const std::string& file, FileEdit& edit) {
  std::sort(edit.hunks.begin(), edit.hunks.end());
  const std::string bytes = read_file(file);
  const std::optional<std::string> fixed = checker::apply_hunks(bytes, edit.hunks);
  if (!fixed || SourceFile(file, bytes).text() != edit.checked->text()) {
    throw InputError({file}, "this file changed while it was being checked, so it was not fixed");
  }
  if (access(file.c_str(), W_OK) != 0) throw InputError({file}, "this file is read-only, so it was not fixed");
  write_atomically(file, *fixed);
}

}  // namespace

Fixing apply_fixes(const report::Report& report) {
  std::map<std::string, FileEdit> edits;
  std::set<std::pair<std::string, std::string>> fixed_kernels;  // a kernel with several launches gets one fix
  for (const report::Entry& entry : report.entries) {
    const checker::Finding& finding = entry.finding;
    if (entry.suppression || !finding.fix || !finding.witness.launch) continue;
    if (!fixed_kernels.emplace(finding.fix->file, finding.witness.launch->kernel).second) continue;
    FileEdit& edit = edits[finding.fix->file];
    edit.checked = finding.witness.launch->program.units.front();
    add_fix(edit, *finding.fix);
  }
  Fixing fixing;
  for (auto& [file, edit] : edits) {
    try {
      rewrite(file, edit);
      fixing.applied.insert(fixing.applied.end(), edit.descriptions.begin(), edit.descriptions.end());
    } catch (const InputError& error) {
      fixing.failures.push_back({error.place(), error.what()});
    }
  }
  return fixing;
}

}  // namespace clverify::cli
