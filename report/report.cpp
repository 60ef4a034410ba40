#include "report/report.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <set>

namespace clverify::report {
namespace {

using checker::Status;
using checker::Verdict;

// Empty for a finding with no line, which can be told from no other.
std::string cause_of(const Diagnostic& diagnostic) {
  std::set<std::string> lines;
  for (const Label& label : diagnostic.labels) {
    if (label.place.line == 0) continue;
    lines.insert(
        fmt::format("{}:{}", std::filesystem::path(label.place.file).lexically_normal().string(), label.place.line));
  }
  if (lines.empty()) return "";
  return fmt::format("{} {} {}", name_of(diagnostic.kind), diagnostic.recovered, fmt::join(lines, "\n"));
}

template <class Items, class Predicate>
size_t count_where(const Items& items, const Predicate& holds) {
  return static_cast<size_t>(std::count_if(items.begin(), items.end(), holds));
}

size_t count_verdicts(const Report& report, Verdict verdict) {
  return count_where(report.subjects, [&](const Subject& subject) { return subject.verdict == verdict; });
}

std::string headline(const Report& report) {
  const Verdict verdict = report.verdict();
  const bool are_kernels = std::all_of(report.subjects.begin(), report.subjects.end(), [&](const Subject& subject) {
    return subject.verdict != verdict || subject.outcome.subject.starts_with("kernel");
  });
  const std::string subjects = counted(count_verdicts(report, verdict), are_kernels ? "kernel" : "program");
  size_t preconditions = 0;
  size_t problems = 0;
  for (const Subject& subject : report.subjects) {
    preconditions += subject.outcome.preconditions.size();
    problems += subject.outcome.errors.size();
  }
  const size_t errors = count_where(
      report.entries, [](const Entry& entry) { return !entry.suppression && entry.diagnostic().is_error(); });
  switch (verdict) {
    case Verdict::Verified:
      return subjects + " proved";
    case Verdict::Conditional:
      return fmt::format("{} proved under {}", subjects, counted(preconditions, "inferred precondition"));
    case Verdict::Inconclusive:
      return subjects + " neither proved nor refuted";
    case Verdict::Defect:
      return fmt::format("{}, {}confirmed by running its witness", counted(errors, "error"), errors > 1 ? "each " : "");
    case Verdict::Error:
      return counted(problems, "problem") + " with the input";
    case Verdict::Accepted:
      break;
  }
  return counted(report.files, "file") + (report.is_syntax_only ? " compiled" : " compiled, and no kernel to check");
}

}  // namespace

void Report::add(checker::Outcome outcome) {
  add_warnings(std::exchange(outcome.warnings, {}));
  const Verdict verdict = outcome.verdict();
  for (checker::Finding& finding : std::exchange(outcome.findings, {})) {
    const std::string cause = cause_of(finding.diagnostic);
    const size_t index =
        cause.empty() ? entries.size() : entry_by_cause_.try_emplace(cause, entries.size()).first->second;
    if (index == entries.size()) entries.push_back({std::move(finding)});
    entries[index].subjects.push_back(subjects.size());
  }
  subjects.push_back({std::move(outcome), verdict});
}

void Report::add_warnings(const std::vector<Label>& labels) {
  for (const Label& label : labels) {
    if (known_warnings_.insert(located_text(label)).second) warnings.push_back(label);
  }
}

void Report::add_error(Label error) { add({.errors = {std::move(error)}}); }

void Report::settle() {
  for (const Entry& entry : entries) {
    if (!entry.suppression || entry.diagnostic().recovered) continue;
    for (const size_t index : entry.subjects)
      subjects[index].outcome.checks[entry.diagnostic().kind] = Status::Suppressed;
  }
  for (Subject& subject : subjects) subject.verdict = subject.outcome.verdict();
  for (const Entry& entry : entries) {
    if (entry.suppression || entry.diagnostic().recovered) continue;
    for (const size_t index : entry.subjects) {
      Subject& subject = subjects[index];
      subject.outcome.checks[entry.diagnostic().kind] = Status::Violated;
      if (entry.diagnostic().is_error()) subject.verdict = std::max(subject.verdict, Verdict::Defect);
    }
  }
}

Verdict Report::verdict() const {
  if (subjects.empty()) return Verdict::Accepted;
  Verdict worst = Verdict::Verified;
  for (const Subject& subject : subjects) worst = std::max(worst, subject.verdict);
  return worst;
}

std::map<Kind, Status> Report::checks() const {
  std::map<Kind, Status> merged;
  bool has_gap = false;
  for (const Subject& subject : subjects) {
    for (const auto& [kind, status] : subject.outcome.checks) merged[kind] = std::max(merged[kind], status);
    has_gap = has_gap || (subject.outcome.checks.empty() && subject.verdict > Verdict::Conditional);
  }
  // What one kernel proves is not proved of a run in which another could not be checked at all.
  if (has_gap) {
    for (auto& [kind, status] : merged) status = std::max(status, Status::Undecided);
  }
  return merged;
}

std::string Report::message() const {
  const Verdict worst = verdict();
  if (worst != Verdict::Error && worst != Verdict::Inconclusive) return summary();
  for (const Subject& subject : subjects) {
    const std::vector<Label>& causes = worst == Verdict::Error ? subject.outcome.errors : subject.outcome.obstacles;
    if (!causes.empty()) return located_text(causes.front());
  }
  return summary();
}

std::string Report::summary() const {
  std::vector<std::string> parts = {headline(*this)};
  const size_t suppressed = count_where(entries, [](const Entry& entry) { return entry.suppression.has_value(); });
  const size_t warned = warnings.size() + count_where(entries, [](const Entry& entry) {
                          return !entry.suppression && !entry.diagnostic().is_error();
                        });
  if (warned != 0) parts.push_back(counted(warned, "warning"));
  if (suppressed != 0) parts.push_back(counted(suppressed, "finding") + " suppressed");
  if (!applied_fixes.empty()) parts.push_back(counted(applied_fixes.size(), "kernel") + " fixed");
  std::vector<std::string> tally;
  for (const Verdict each :
       {Verdict::Verified, Verdict::Conditional, Verdict::Inconclusive, Verdict::Defect, Verdict::Error}) {
    const size_t count = count_verdicts(*this, each);
    if (count != 0) tally.push_back(fmt::format("{} {}", count, name_of(each)));
  }
  if (tally.size() > 1) parts.push_back(fmt::format("in all: {}", fmt::join(tally, ", ")));
  return fmt::format("{}", fmt::join(parts, "; "));
}

std::string_view name_of(Verdict verdict) {
  constexpr std::string_view kNames[] = {"verified", "conditional", "inconclusive", "defect", "error", "accepted"};
  return kNames[static_cast<size_t>(verdict)];
}

std::string_view name_of(Status status) {
  constexpr std::string_view kNames[] = {"proved", "searched", "suppressed", "undecided", "violated"};
  return kNames[static_cast<size_t>(status)];
}

std::string_view description_of(Kind kind) {
  constexpr std::string_view kDescriptions[] = {
      "Two work-items touch one byte in no fixed order, and one of them writes.",
      "The work-items of a group do not all reach the same barrier or collective.",
      "Work-items, or the host and its queues, wait for ever.",
      "An access lies outside its object, or goes through a null pointer.",
      "A value that was never written decides something, or is stored to global memory.",
      "An integer is divided by zero.",
      "An assertion fails.",
      "Two commands, or the host and a command, touch one byte in no fixed order, and one of them writes.",
      "An OpenCL call breaks the specification's rules.",
      "The host and a kernel take the same bytes for different types.",
      "Work-items write the same value to one place in no fixed order.",
      "A command's results are overwritten before anything reads them.",
      "The program ends only under a scheduler that OpenCL does not promise.",
      "An OpenCL object is never released.",
  };
  static_assert(std::size(kDescriptions) == kKindCount);
  return kDescriptions[static_cast<size_t>(kind)];
}

std::string counted(size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string located_text(const Label& label) {
  return label.place.file.empty() ? label.text : fmt::format("{}: {}", to_string(label.place), label.text);
}

}  // namespace clverify::report
