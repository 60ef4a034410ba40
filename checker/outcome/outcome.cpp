#include "checker/outcome/outcome.h"

#include <algorithm>
#include <set>

namespace clverify::checker {
namespace {

std::set<std::pair<std::string, uint32_t>> lines_of(const Diagnostic& diagnostic) {
  std::set<std::pair<std::string, uint32_t>> lines;
  for (const Label& label : diagnostic.labels) lines.emplace(label.place.file, label.place.line);
  return lines;
}

template <class T>
void append_new(std::vector<T>& to, std::vector<T> from) {
  for (T& item : from) {
    if (std::find(to.begin(), to.end(), item) == to.end()) to.push_back(std::move(item));
  }
}

}  // namespace

void Outcome::add(Finding finding) {
  const Diagnostic& diagnostic = finding.diagnostic;
  const auto lines = lines_of(diagnostic);
  const bool is_known = std::any_of(findings.begin(), findings.end(), [&](const Finding& old) {
    return old.diagnostic.kind == diagnostic.kind && old.diagnostic.recovered == diagnostic.recovered &&
           lines_of(old.diagnostic) == lines;
  });
  if (is_known) return;
  if (!diagnostic.recovered) checks[diagnostic.kind] = Status::Violated;
  findings.push_back(std::move(finding));
}

void Outcome::merge(Outcome other) {
  for (const auto& [kind, status] : other.checks) checks[kind] = std::max(checks[kind], status);
  for (Finding& finding : other.findings) add(std::move(finding));
  append_new(preconditions, std::move(other.preconditions));
  append_new(assumptions, std::move(other.assumptions));
  append_new(not_checked, std::move(other.not_checked));
  append_new(obstacles, std::move(other.obstacles));
  append_new(errors, std::move(other.errors));
  append_new(warnings, std::move(other.warnings));
}

Verdict Outcome::verdict() const {
  if (!errors.empty()) return Verdict::Error;
  if (std::any_of(findings.begin(), findings.end(), [](const Finding& f) { return f.diagnostic.is_error(); })) {
    return Verdict::Defect;
  }
  const bool has_gap = std::any_of(checks.begin(), checks.end(), [](const auto& check) {
    return check.second == Status::Undecided && !is_warning(check.first);
  });
  if (has_gap || !obstacles.empty()) return Verdict::Inconclusive;
  return preconditions.empty() ? Verdict::Verified : Verdict::Conditional;
}

}  // namespace clverify::checker
