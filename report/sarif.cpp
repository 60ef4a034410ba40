// The report as SARIF 2.1.0. Findings are results; bad input and what stayed undecided are the tool's notifications.
#include <fmt/core.h>

#include <cctype>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "report/excerpt.h"
#include "report/formats.h"
#include "report/notes.h"
#include "report/sources.h"
#include "report/version.h"

namespace clverify::report {
namespace {

using Sarif = nlohmann::json;

// A single brace would belong to a placeholder (section 3.11.5).
Sarif sarif_message(std::string_view text) {
  std::string escaped;
  for (const char character : text) {
    if (character == '{' || character == '}') escaped += character;
    escaped += character;
  }
  return {{"text", escaped}};
}

Sarif artifact_location(const std::string& file) {
  const std::filesystem::path path = std::filesystem::path(file).lexically_normal();
  std::string uri = path.is_absolute() ? "file://" : "";
  for (const unsigned char byte : path.string()) {
    const bool is_plain =
        std::isalnum(byte) != 0 || std::string_view("/-._~").find(static_cast<char>(byte)) != std::string_view::npos;
    uri += is_plain ? std::string(1, static_cast<char>(byte)) : fmt::format("%{:02X}", byte);
  }
  if (path.is_absolute()) return {{"uri", uri}};
  return {{"uri", uri}, {"uriBaseId", "%SRCROOT%"}};
}

Sarif sarif_location(const Label& label) {
  const Place& place = label.place;
  Sarif location = Sarif::object();
  if (!label.text.empty()) location["message"] = sarif_message(label.text);
  if (place.file.empty()) return location;
  location["physicalLocation"]["artifactLocation"] = artifact_location(place.file);
  if (place.line == 0) return location;
  Sarif& region = location["physicalLocation"]["region"] = {{"startLine", place.line}};
  if (place.column == 0 || place.line_text.empty()) return location;
  const auto column_after = [&](size_t bytes) { return count_characters(place.line_text.substr(0, bytes)) + 1; };
  region["startColumn"] = column_after(place.column - 1);
  region["endColumn"] = column_after(place.column - 1 + std::max(place.length, 1U));
  return location;
}

// One thread for each work-item or process: its steps in the schedule, then where it stands at the fault.
Sarif thread_flows(const Entry& entry) {
  const checker::Witness& witness = entry.finding.witness;
  Sarif flows = Sarif::array();
  std::map<std::string, size_t> flow_of;
  size_t order = 0;
  const auto add_step = [&](const std::string& actor, const Label& label) -> Sarif& {
    const auto [found, is_new] = flow_of.try_emplace(actor, flows.size());
    if (is_new) flows.push_back({{"id", actor}, {"message", sarif_message(actor)}, {"locations", Sarif::array()}});
    return flows[found->second]["locations"].emplace_back(
        Sarif{{"location", sarif_location(label)}, {"executionOrder", order++}});
  };
  for (const checker::Step& step : witness.schedule) add_step(step.actor, {step.place, step.actor + " " + step.action});
  for (const checker::Actor& actor : witness.actors) {
    const std::string action = actor.size != 0 ? fmt::format("{} `{}`", actor.writes ? "writes" : "reads", actor.object)
                               : actor.place.file.empty() ? "has finished"
                                                          : "is here";
    Sarif& step = add_step(actor.name, {actor.place, actor.name + " " + action});
    for (const checker::NamedValue& variable : actor.variables) step["state"][variable.name]["text"] = variable.value;
  }
  return flows;
}

Sarif sarif_fix(const checker::Fix& fix) {
  Sarif change = {{"artifactLocation", artifact_location(fix.file)}};
  for (const checker::Hunk& hunk : fix.hunks) {
    std::string text;
    for (const std::string& line : hunk.added) text += line + "\n";
    const Sarif region = {
        {"startLine", hunk.line}, {"startColumn", 1}, {"endLine", hunk.line + hunk.removed.size()}, {"endColumn", 1}};
    change["replacements"].push_back({{"deletedRegion", region}, {"insertedContent", {{"text", text}}}});
  }
  return {{"description", sarif_message(heading_of(fix))}, {"artifactChanges", Sarif::array({change})}};
}

Sarif sarif_result(const Report& report, const Entry& entry) {
  const Diagnostic& diagnostic = entry.diagnostic();
  std::string text = diagnostic.message;
  for (const Note& note : notes_of(report, entry)) text += fmt::format("\n{}: {}", note.topic, note.text);
  Sarif result = {{"ruleId", name_of(diagnostic.kind)},
                  {"ruleIndex", static_cast<size_t>(diagnostic.kind)},
                  {"level", diagnostic.is_error() ? "error" : "warning"},
                  {"message", sarif_message(text)},
                  {"suppressions", Sarif::array()}};
  for (size_t index = 0; index < diagnostic.labels.size(); ++index) {
    Sarif location = sarif_location(diagnostic.labels[index]);
    if (index != 0) location["id"] = index;
    result[index == 0 ? "locations" : "relatedLocations"].push_back(std::move(location));
  }
  if (Sarif flows = thread_flows(entry); !flows.empty()) result["codeFlows"][0]["threadFlows"] = std::move(flows);
  if (entry.finding.fix) result["fixes"].push_back(sarif_fix(*entry.finding.fix));
  if (entry.suppression) {
    result["suppressions"].push_back({{"kind", entry.suppression->is_in_source ? "inSource" : "external"},
                                      {"justification", entry.suppression->reason}});
  }
  return result;
}

Sarif notifications(const Report& report) {
  Sarif list = Sarif::array();
  const auto add = [&](const char* level, const Label& label) {
    Sarif& added = list.emplace_back(Sarif{{"level", level}, {"message", sarif_message(label.text)}});
    if (!label.place.file.empty()) added["locations"].push_back(sarif_location({label.place, ""}));
  };
  for (const Label& warning : report.warnings) add("note", warning);
  for (const Subject& subject : report.subjects) {
    for (const Label& error : subject.outcome.errors) add("error", error);
    for (const Label& obstacle : obstacles_of(subject)) add("warning", obstacle);
    if (subject.verdict != checker::Verdict::Conditional) continue;
    std::string text = heading_of(subject);
    for (const std::string& line : requires_lines(subject.outcome)) text += "\n" + line;
    add("note", {subject.outcome.place, text});
  }
  return list;
}

Sarif rules() {
  Sarif list = Sarif::array();
  for (size_t index = 0; index < kKindCount; ++index) {
    const auto kind = static_cast<Kind>(index);
    list.push_back({{"id", name_of(kind)},
                    {"shortDescription", sarif_message(description_of(kind))},
                    {"defaultConfiguration", {{"level", is_warning(kind) ? "warning" : "error"}}}});
  }
  return list;
}

}  // namespace

std::string to_sarif(const Report& report) {
  Sarif run = {{"columnKind", "unicodeCodePoints"}, {"results", Sarif::array()}};
  run["tool"]["driver"] = {{"name", "clverify"}, {"semanticVersion", kVersion}, {"rules", rules()}};
  run["invocations"][0] = {{"executionSuccessful", report.verdict() != checker::Verdict::Error},
                           {"toolExecutionNotifications", notifications(report)}};
  run["properties"]["verdict"] = name_of(report.verdict());
  for (const Entry& entry : report.entries) run["results"].push_back(sarif_result(report, entry));
  const Sarif log = {
      {"$schema", "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"},
      {"version", "2.1.0"},
      {"runs", Sarif::array({run})}};
  return log.dump(2, ' ', false, Sarif::error_handler_t::replace) + "\n";
}

}  // namespace clverify::report
