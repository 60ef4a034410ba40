#include "report/notes.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <cctype>

namespace clverify::report {
namespace {

constexpr size_t kMaxNamedSubjects = 3;

std::string shell_word(const std::string& word) {
  const bool is_plain = std::all_of(word.begin(), word.end(), [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '/' || c == '.' || c == '-' || c == '_';
  });
  return is_plain ? word : "'" + boost::replace_all_copy(word, "'", "'\\''") + "'";
}

// "proved: data-race, deadlock; searched: uninitialized". A warning that was not found is not worth a mention.
std::vector<Note> checks_note(const checker::Outcome& outcome) {
  std::map<checker::Status, std::vector<std::string_view>> kinds;
  for (const auto& [kind, status] : outcome.checks) {
    if (!is_warning(kind) || status == checker::Status::Suppressed) kinds[status].push_back(name_of(kind));
  }
  std::vector<Note> notes;
  for (const auto& [status, names] : kinds) {
    const std::string list = fmt::format("{}", fmt::join(names, ", "));
    if (notes.empty()) {
      notes.push_back({std::string(name_of(status)), list});
    } else {
      notes.front().text += fmt::format("; {}: {}", name_of(status), list);
    }
  }
  return notes;
}

}  // namespace

std::vector<Note> notes_of(const Report& report, const Entry& entry) {
  std::vector<Note> notes = entry.diagnostic().notes;
  std::vector<std::string> others;
  for (const size_t index : entry.subjects) {
    const std::string& name = report.subjects[index].outcome.subject;
    const bool is_first = name == report.subjects[entry.subjects.front()].outcome.subject;
    if (!is_first && std::find(others.begin(), others.end(), name) == others.end()) others.push_back(name);
  }
  if (others.size() > kMaxNamedSubjects) {
    others[kMaxNamedSubjects] = fmt::format("and {} more", others.size() - kMaxNamedSubjects);
    others.resize(kMaxNamedSubjects + 1);
  }
  if (!others.empty()) notes.push_back({"also in", fmt::format("{}", fmt::join(others, ", "))});
  if (entry.replay) {
    notes.push_back({"replay", outcome_line(*entry.replay)});
    for (const std::string& line : entry.replay->evidence) notes.push_back({"device", line});
  }
  if (entry.witness_path.empty()) return notes;
  const std::optional<checker::WitnessLaunch>& launch = entry.finding.witness.launch;
  if (launch && !launch->is_spawned() && !entry.replay) {
    notes.push_back({"see it on a device", "clverify replay " + shell_word(entry.witness_path)});
  } else {
    notes.push_back({"witness", entry.witness_path});
  }
  return notes;
}

std::vector<Label> obstacles_of(const Subject& subject) {
  std::vector<Label> obstacles = subject.outcome.obstacles;
  if (subject.verdict == checker::Verdict::Defect)
    std::erase_if(obstacles, [](const Label& obstacle) { return obstacle.place.file.empty(); });
  return obstacles;
}

std::vector<Note> notes_of(const Subject& subject) {
  std::vector<Note> notes = checks_note(subject.outcome);
  for (const std::string& text : subject.outcome.assumptions) notes.push_back({"assumed", text});
  for (const std::string& text : subject.outcome.not_checked) notes.push_back({"not checked", text});
  if (subject.verdict == checker::Verdict::Conditional) {
    notes.push_back(
        {"help", "paste the `__requires` lines into the kernel, or give the host file to check its real launches"});
  }
  return notes;
}

std::string outcome_line(const device::Replay& replay) {
  return fmt::format("{}{}{}: {}", name_of(replay.outcome), replay.device.empty() ? "" : " on ", replay.device,
                     replay.summary);
}

std::string heading_of(const Subject& subject) {
  const std::string& name = subject.outcome.subject;
  switch (subject.verdict) {
    case checker::Verdict::Verified:
      return name + " is proved";
    case checker::Verdict::Conditional:
      return name + " is proved for every launch that meets these preconditions";
    case checker::Verdict::Defect:
      return name + " has a defect";
    default:
      return name + " is neither proved nor refuted";
  }
}

std::vector<std::string> requires_lines(const checker::Outcome& outcome) {
  constexpr size_t kMaxAlignedWidth = 60;
  size_t width = 0;
  for (const checker::Precondition& precondition : outcome.preconditions) {
    const size_t size = precondition.expression.size();
    if (!precondition.reason.empty() && size <= kMaxAlignedWidth) width = std::max(width, size);
  }
  std::vector<std::string> lines;
  lines.reserve(outcome.preconditions.size());
  for (const checker::Precondition& precondition : outcome.preconditions) {
    std::string& line = lines.emplace_back(fmt::format("__requires({});", precondition.expression));
    if (precondition.reason.empty()) continue;
    line +=
        fmt::format("{:{}}  // {}", "", width - std::min(width, precondition.expression.size()), precondition.reason);
  }
  return lines;
}

}  // namespace clverify::report
