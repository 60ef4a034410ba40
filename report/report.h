// All that one run has to say. Every format is written from this one value.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "checker/outcome/outcome.h"
#include "device/replay/replay.h"

namespace clverify::report {

struct Suppression {
  bool is_in_source = true;  // a comment; otherwise the baseline
  std::string reason;
};

// One cause, once, however many kernels share it.
struct Entry {
  checker::Finding finding;
  std::vector<size_t> subjects;  // indices in Report::subjects
  std::optional<Suppression> suppression;
  std::string witness_path;  // if it was saved
  std::optional<device::Replay> replay;

  const Diagnostic& diagnostic() const { return finding.diagnostic; }
  Place place() const { return diagnostic().labels.empty() ? Place() : diagnostic().labels.front().place; }
};

// A kernel or program. Its findings and warnings have moved to the report.
struct Subject {
  checker::Outcome outcome;
  checker::Verdict verdict = checker::Verdict::Verified;
};

class Report {
 public:
  std::vector<Subject> subjects;
  std::vector<Entry> entries;
  std::vector<Label> warnings;
  std::vector<Label> applied_fixes;
  size_t files = 0;  // that compiled
  bool is_syntax_only = false;

  void add(checker::Outcome outcome);
  void add_warnings(const std::vector<Label>& labels);
  void add_error(Label error);

  // Brings the subjects' checks and verdicts in line with what was suppressed.
  void settle();

  checker::Verdict verdict() const;  // the worst; `accepted` if there is no subject
  std::map<Kind, checker::Status> checks() const;
  std::string message() const;  // the first cause of an `error` or `inconclusive`, else the summary
  std::string summary() const;  // one line, without the verdict

 private:
  std::map<std::string, size_t> entry_by_cause_;
  std::set<std::string> known_warnings_;
};

std::string_view name_of(checker::Verdict verdict);
std::string_view name_of(checker::Status status);
std::string_view description_of(Kind kind);

// "1 kernel", "2 kernels".
std::string counted(size_t count, std::string_view noun);

// "file:line:column: text", or as much of that as is known.
std::string located_text(const Label& label);

}  // namespace clverify::report
