// The JSON report. docs/formats.md describes each field.
#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <set>

#include "report/formats.h"

namespace clverify::report {
namespace {

using Json = nlohmann::json;

constexpr int kReportVersion = 1;

template <class Items, class Convert>
Json array_of(const Items& items, const Convert& convert) {
  Json array = Json::array();
  for (const auto& item : items) array.push_back(convert(item));
  return array;
}

Json place_json(const Place& place) {
  Json json = Json::object();
  if (!place.file.empty()) json["file"] = place.file;
  if (place.line != 0) json["line"] = place.line;
  if (place.column != 0) json["column"] = place.column;
  if (place.length != 0) json["length"] = place.length;
  return json;
}

Json label_json(const Label& label) {
  Json json = place_json(label.place);
  json["message"] = label.text;
  return json;
}

// A number where the user's spelling is one, and that spelling otherwise.
Json value_json(const std::string& text) {
  const Json number = Json::parse(text, nullptr, false);
  return number.is_number() || number.is_boolean() ? number : Json(text);
}

Json values_json(const std::vector<checker::NamedValue>& values) {
  Json json = Json::object();
  for (const checker::NamedValue& value : values) {
    std::string name = value.name;
    for (size_t suffix = json.size() + 1; json.contains(name); ++suffix)
      name = fmt::format("{}#{}", value.name, suffix);
    json[name] = value_json(value.value);
  }
  return json;
}

Json launch_json(const checker::WitnessLaunch& launch) {
  const auto used = [&](const semantics::Triple& sizes) {
    return std::vector(sizes.begin(), sizes.begin() + launch.dimensions);
  };
  Json json = {{"kernel", launch.kernel},
               {"global_size", used(launch.global_size)},
               {"local_size", used(launch.local_size)},
               {"global_offset", used(launch.offset)},
               {"args", Json::object()},
               {"buffer_bytes", Json::object()}};
  if (launch.sub_group_size) json["sub_group_size"] = *launch.sub_group_size;
  for (const checker::WitnessArgument& argument : launch.arguments) {
    if (argument.buffer) {
      json["buffer_bytes"][argument.shown.name] = launch.buffers[*argument.buffer].size;
    } else {
      json["args"][argument.shown.name] = value_json(argument.shown.value);
    }
  }
  return json;
}

Json witness_json(const Entry& entry) {
  const checker::Witness& witness = entry.finding.witness;
  Json json = witness.launch ? launch_json(*witness.launch) : Json::object();
  json["inputs"] = values_json(witness.inputs);
  json["actors"] = array_of(witness.actors, [&](const checker::Actor& actor) {
    Json one = {
        {"name", actor.name}, {"location", place_json(actor.place)}, {"variables", values_json(actor.variables)}};
    if (witness.launch) one.update({{"group_id", actor.work_item.group}, {"local_id", actor.work_item.local}});
    if (actor.size != 0) {
      one["access"] = {{"object", actor.object},
                       {"offset", static_cast<int64_t>(actor.offset)},
                       {"size", actor.size},
                       {"writes", actor.writes}};
    }
    return one;
  });
  json["schedule"] = array_of(witness.schedule, [](const checker::Step& step) {
    return Json{{"actor", step.actor}, {"action", step.action}, {"location", place_json(step.place)}};
  });
  if (!entry.witness_path.empty()) json["file"] = entry.witness_path;
  return json;
}

Json replay_json(const device::Replay& replay) {
  return {{"outcome", name_of(replay.outcome)},
          {"device", replay.device},
          {"message", replay.summary},
          {"evidence", replay.evidence},
          {"result_changed", replay.result_changed}};
}

Json entry_json(const Report& report, const Entry& entry) {
  const Diagnostic& diagnostic = entry.diagnostic();
  Json json = {
      {"kind", name_of(diagnostic.kind)},
      {"severity", diagnostic.is_error() ? "error" : "warning"},
      {"message", diagnostic.message},
      {"subjects", array_of(entry.subjects, [&](size_t index) { return report.subjects[index].outcome.subject; })},
      {"locations", array_of(diagnostic.labels, label_json)},
      {"notes", array_of(diagnostic.notes,
                         [](const Note& note) {
                           return Json{{"topic", note.topic}, {"text", note.text}};
                         })},
      {"witness", witness_json(entry)}};
  if (entry.replay) json["replay"] = replay_json(*entry.replay);
  if (const std::optional<checker::Fix>& fix = entry.finding.fix) {
    json["fix"] = {{"description", fix->description},
                   {"file", fix->file},
                   {"verdict", fix->is_conditional ? "conditional" : "verified"},
                   {"hunks", array_of(fix->hunks, [](const checker::Hunk& hunk) {
                      return Json{{"line", hunk.line}, {"removed", hunk.removed}, {"added", hunk.added}};
                    })}};
  }
  if (entry.suppression) {
    json["suppressed_by"] = entry.suppression->is_in_source ? "comment" : "baseline";
    json["reason"] = entry.suppression->reason;
  }
  return json;
}

Json checks_json(const std::map<Kind, checker::Status>& checks) {
  Json json = Json::object();
  for (const auto& [kind, status] : checks) json[std::string(name_of(kind))] = name_of(status);
  return json;
}

Json subject_json(const Subject& subject) {
  const checker::Outcome& outcome = subject.outcome;
  return {{"name", outcome.subject},
          {"location", place_json(outcome.place)},
          {"verdict", name_of(subject.verdict)},
          {"checks", checks_json(outcome.checks)},
          {"preconditions",
           array_of(outcome.preconditions,
                    [](const checker::Precondition& precondition) {
                      return Json{{"expression", precondition.expression}, {"reason", precondition.reason}};
                    })},
          {"assumptions", outcome.assumptions},
          {"not_checked", outcome.not_checked},
          {"obstacles", array_of(outcome.obstacles, label_json)},
          {"errors", array_of(outcome.errors, label_json)}};
}

// That list of every subject, without repeats.
Json gathered(const Json& subjects, const char* key) {
  Json all = Json::array();
  std::set<Json> seen;
  for (const Json& subject : subjects) {
    for (const Json& item : subject[key]) {
      if (seen.insert(item).second) all.push_back(item);
    }
  }
  return all;
}

}  // namespace

std::string to_json(const Report& report) {
  Json json = {{"version", kReportVersion},
               {"verdict", name_of(report.verdict())},
               {"message", report.message()},
               {"checks", checks_json(report.checks())},
               {"findings", Json::array()},
               {"suppressed", Json::array()},
               {"warnings", array_of(report.warnings, label_json)},
               {"subjects", array_of(report.subjects, subject_json)}};
  if (!report.applied_fixes.empty()) json["applied_fixes"] = array_of(report.applied_fixes, label_json);
  for (const char* key : {"assumptions", "preconditions"}) json[key] = gathered(json["subjects"], key);
  for (const Entry& entry : report.entries) {
    json[entry.suppression ? "suppressed" : "findings"].push_back(entry_json(report, entry));
  }
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

std::string to_json(const Diagnostic& diagnostic, const device::Replay& replay) {
  Json json = replay_json(replay);
  json.update({{"version", kReportVersion},
               {"kind", name_of(diagnostic.kind)},
               {"locations", array_of(diagnostic.labels, label_json)}});
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace clverify::report
