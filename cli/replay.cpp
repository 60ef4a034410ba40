#include "cli/replay.h"

#include <fmt/core.h>
#include <unistd.h>

#include <memory>

#include "checker/outcome/json.h"
#include "cli/compiled_task.h"
#include "cli/files.h"
#include "cli/target.h"
#include "cli/wire.h"
#include "cli/worker.h"
#include "device/replay/driver.h"
#include "report/formats.h"
#include "support/error.h"

namespace clverify::cli {
namespace {

using device::Replay;

constexpr Seconds kDefaultReplayTime{60};

struct ReplayOptions {
  std::optional<std::string> device;
  std::string format = "text";
  Seconds time = kDefaultReplayTime;
};

// The first letter of a child's answer.
constexpr char kAnswered = 'A';
constexpr char kBadInput = 'I';
constexpr char kCannotRun = 'U';

// Runs `job` where a driver can neither crash clverify, hang it, nor print into its report. Throws InputError as `job`
// does, and Unavailable for any other failure.
std::string ask_driver(const std::function<std::string()>& job, Seconds time) {
  const auto guarded = [&] {
    dup2(STDERR_FILENO, STDOUT_FILENO);
    try {
      return kAnswered + job();
    } catch (const InputError& error) {
      return kBadInput + report::located_text({error.place(), error.what()});
    } catch (const std::exception& error) {
      return kCannotRun + std::string(error.what());
    }
  };
  Worker child(guarded);
  const std::optional<std::string> answer = child.await_message(time);
  if (!answer) {
    throw device::Unavailable(child.is_alive() ? fmt::format("the device gave no answer in {:g} s", time.count())
                                               : "the OpenCL driver crashed");
  }
  if (answer->front() == kBadInput) throw InputError({}, answer->substr(1));
  if (answer->front() == kCannotRun) throw device::Unavailable(answer->substr(1));
  return answer->substr(1);
}

std::string encode_replay(const Replay& replay) {
  std::vector<std::string> parts = {
      {static_cast<char>(replay.outcome), static_cast<char>(replay.result_changed)}, replay.summary, replay.device};
  parts.insert(parts.end(), replay.evidence.begin(), replay.evidence.end());
  return pack(parts);
}

Replay decode_replay(std::string_view bytes) {
  const std::string_view flags = take_packed(bytes).value();
  Replay replay{.outcome = static_cast<device::ReplayOutcome>(flags[0]), .result_changed = flags[1] != 0};
  replay.summary = take_packed(bytes).value();
  replay.device = take_packed(bytes).value();
  while (const auto line = take_packed(bytes)) replay.evidence.emplace_back(*line);
  return replay;
}

Replay replay_finding(const checker::Finding& finding, const ReplayOptions& options) {
  const auto job = [&] {
    return encode_replay(device::replay(finding.diagnostic.kind, finding.witness, options.device));
  };
  try {
    return decode_replay(ask_driver(job, options.time));
  } catch (const device::Unavailable& reason) {
    return {.summary = reason.what()};
  }
}

int replay_file(const ReplayOptions& options, const Operands& operands) {
  if (operands.words.size() != 1 || !operands.after_dashes.empty()) {
    throw InputError({}, "give one witness file; `clverify --witness-dir DIR ...` writes them");
  }
  const checker::Finding finding = checker::read_witness_file(operands.words.front());
  const Replay replay = replay_finding(finding, options);
  write_output(options.format == "json" ? report::to_json(finding.diagnostic, replay)
                                        : report::to_text(finding.diagnostic, replay));
  return 0;
}

std::string describe_devices() {
  const std::vector<device::Device> devices = device::list_devices();
  std::string text;
  for (size_t index = 0; index < devices.size(); ++index) {
    const device::Device& one = devices[index];
    text += fmt::format("{}: {} ({}; {}, driver {}; {}){}\n", index, one.name, one.is_gpu ? "GPU" : "not a GPU",
                        one.platform, one.driver_version, report::counted(one.compute_units, "compute unit"),
                        &one == &device::choose_device(devices, std::nullopt) ? ", the default" : "");
  }
  return text;
}

int print_devices(const Operands& operands) {
  if (!operands.words.empty()) throw InputError({}, "`clverify devices` takes no operands");
  try {
    write_output(ask_driver(describe_devices, kDefaultReplayTime));
  } catch (const device::Unavailable& reason) {
    write_output(std::string(reason.what()) + "\n");
  }
  return 0;
}

}  // namespace

Option device_option(std::optional<std::string>& device) {
  return {"--device", "NAME", "Replay on this device: its index, or part of its name; a GPU by default",
          [&device](const std::string& value) { device = value; }};
}

Command replay_command() {
  const auto options = std::make_shared<ReplayOptions>();
  return {"replay",
          "WITNESS",
          "Let an OpenCL device show the fault of a witness file.",
          {device_option(options->device),
           {"--format", "text|json", "The form of the report",
            [options](const std::string& value) { options->format = value; }},
           {"--timeout", "SECONDS", "Give the device up after this long; 60 s by default",
            [options](const std::string& value) { options->time = parse_seconds(value); }}},
          [options](const Operands& operands) { return replay_file(*options, operands); }};
}

Command devices_command() {
  return {"devices", "", "List the OpenCL devices that can replay a witness.", {}, print_devices};
}

void replay_findings(report::Report& report, const std::optional<std::string>& device, const Limits& limits) {
  for (report::Entry& entry : report.entries) {
    const bool has_run = entry.diagnostic().is_error() || entry.diagnostic().kind == Kind::BenignRace;
    if (!has_run || entry.suppression) continue;
    const Seconds time = std::min(limits.time_left_or(kDefaultReplayTime), kDefaultReplayTime);
    entry.replay = time.count() > 0 ? replay_finding(entry.finding, {.device = device, .time = time})
                                    : Replay{.summary = kOutOfTimeText};
  }
}

}  // namespace clverify::cli
