#include "report/baseline.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <nlohmann/json.hpp>
#include <set>

#include "report/excerpt.h"
#include "support/json.h"

namespace clverify::report {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Baseline::Record, file, subject, kind, lines)

namespace {

constexpr const char* kBaselineFormat = "clverify-baseline";
constexpr int kBaselineVersion = 1;

std::string code_of(std::string line) {
  for (size_t open = line.find("/*"); open < line.find("//"); open = line.find("/*", open)) {
    const size_t close = line.find("*/", open + 2);
    line.erase(open, close == std::string::npos ? close : close + 2 - open);
  }
  line.erase(std::min(line.find("//"), line.size()));
  std::erase_if(line, [](unsigned char character) { return std::isspace(character) != 0; });
  return printable(line);
}

}  // namespace

Baseline Baseline::read(const std::filesystem::path& path) {
  Baseline baseline(path);
  read_json_file(path, "this is not a baseline file", [&](const nlohmann::json& file) {
    if (file.at("format") != kBaselineFormat) throw std::invalid_argument("`--write-baseline` did not write it");
    if (file.at("version") != kBaselineVersion) {
      throw std::invalid_argument(fmt::format("this clverify reads only version {}", kBaselineVersion));
    }
    file.at("findings").get_to(baseline.records_);
  });
  return baseline;
}

Baseline::Record Baseline::record_of(const Subject& subject, Kind kind, const std::vector<Label>& labels) const {
  std::set<std::string> lines;
  for (const Label& label : labels) lines.insert(code_of(label.place.line_text));
  const std::filesystem::path folder = std::filesystem::absolute(path_).parent_path();
  const std::filesystem::path file = std::filesystem::current_path() / subject.outcome.place.file;
  return {printable(std::filesystem::proximate(file, folder).string()),
          printable(subject.outcome.subject),
          std::string(name_of(kind)),
          {lines.begin(), lines.end()}};
}

void Baseline::update(const Report& report) {
  std::set<Record> settled;
  for (const Subject& subject : report.subjects) {
    if (!subject.outcome.obstacles.empty() || !subject.outcome.errors.empty()) continue;
    for (const auto& [kind, status] : subject.outcome.checks) settled.insert(record_of(subject, kind, {}));
  }
  std::erase_if(records_, [&](const Record& old) { return settled.contains({old.file, old.subject, old.kind}); });

  std::vector<Record> found;
  for (const Entry& entry : report.entries) {
    if (entry.suppression) continue;
    for (const size_t index : entry.subjects) {
      found.push_back(record_of(report.subjects[index], entry.diagnostic().kind, entry.diagnostic().labels));
    }
  }
  std::sort(records_.begin(), records_.end());
  std::sort(found.begin(), found.end());
  std::vector<Record> all;
  std::set_union(records_.begin(), records_.end(), found.begin(), found.end(), std::back_inserter(all));
  records_ = std::move(all);
}

void Baseline::suppress(Report& report) const {
  std::multiset<Record> unused(records_.begin(), records_.end());
  for (Entry& entry : report.entries) {
    if (entry.suppression) continue;
    for (const size_t index : entry.subjects) {
      const auto found =
          unused.find(record_of(report.subjects[index], entry.diagnostic().kind, entry.diagnostic().labels));
      if (found == unused.end()) continue;
      unused.erase(found);
      entry.suppression = Suppression{false, "it is in the baseline"};
    }
  }
}

std::string Baseline::text() const {
  const nlohmann::json file = {{"format", kBaselineFormat}, {"version", kBaselineVersion}, {"findings", records_}};
  return file.dump(2) + "\n";
}

}  // namespace clverify::report
