#include "cli/verify.h"

#include <fmt/core.h>
#include <sched.h>
#include <unistd.h>

#include <filesystem>
#include <memory>

#include "checker/outcome/json.h"
#include "cli/apply_fixes.h"
#include "cli/files.h"
#include "cli/inputs.h"
#include "cli/output.h"
#include "cli/progress_line.h"
#include "cli/replay.h"
#include "cli/scheduler.h"
#include "report/baseline.h"
#include "report/suppressions.h"
#include "support/error.h"

namespace clverify::cli {
namespace {

constexpr uint64_t kMaxJobs = 512;
constexpr uint64_t kDefaultMemoryBytes = uint64_t{4} << 30;

size_t usable_processors() {
  cpu_set_t set;
  return sched_getaffinity(0, sizeof set, &set) == 0 ? static_cast<size_t>(CPU_COUNT(&set)) : 1;
}

struct VerifyOptions {
  InputOptions input;
  Limits limits{.jobs = usable_processors(), .memory_bytes = kDefaultMemoryBytes};
  uint64_t shard = 1;
  uint64_t shards = 1;
  std::string cache_folder = Cache::default_folder();
  bool ignores_cache = false;
  std::string format = "text";
  std::string colour = "auto";
  std::string suggests_fixes = "auto";
  bool applies_fixes = false;
  report::TextStyle style;
  std::string witness_folder;
  bool replays = false;
  std::optional<std::string> device;
  std::string baseline;
  std::string new_baseline;
  bool allows_inconclusive = false;
};

void set_shard(VerifyOptions& options, const std::string& text) {
  const size_t slash = text.find('/');
  if (slash == std::string::npos) throw std::invalid_argument(fmt::format("`{}` is not of the form I/N", text));
  options.shards = parse_count(text.substr(slash + 1), 1);
  options.shard = parse_count(text.substr(0, slash), 1, options.shards);
}

std::vector<Option> run_options(VerifyOptions& options) {
  const auto set = [](bool& flag) { return [&flag](const std::string& /*value*/) { flag = true; }; };
  const auto store = [](std::string& field) { return [&field](const std::string& value) { field = value; }; };
  Limits& limits = options.limits;
  return {
      {"--syntax-only", "", "Stop after type checking and lowering", set(options.input.is_syntax_only)},
      {"--format", "text|json|sarif|html", "The form of the report", store(options.format)},
      {"--color", "auto|always|never", "Colour the text report", store(options.colour)},
      {"-v,--verbose", "", "List what was proved, assumed and suppressed for every kernel",
       set(options.style.is_verbose)},
      {"--trace", "", "List the steps that lead to each finding", set(options.style.shows_schedules)},
      {"--suggest-fixes", "auto|always|never", "Look for checked fixes; auto does unless the format is json",
       store(options.suggests_fixes)},
      {"--fix", "", "Apply the checked fixes to the kernel files, and check them again", set(options.applies_fixes)},
      {"--witness-dir", "DIR", "Save a witness file for each finding", store(options.witness_folder)},
      {"--replay", "", "Run each finding's witness on an OpenCL device", set(options.replays)},
      device_option(options.device),
      {"--allow-inconclusive", "", "Exit with 0 instead of 3", set(options.allows_inconclusive)},
      {"--baseline", "FILE", "Suppress the findings that this file lists", store(options.baseline)},
      {"--write-baseline", "FILE", "Record this run's findings as accepted", store(options.new_baseline)},
      {"--timeout", "SECONDS", "The time for the whole run; without it, 30 s for each kernel or program",
       [&limits](const std::string& value) { limits.time = parse_seconds(value); }},
      {"--memory-limit", "MIB", "The memory for each job; 4096 by default, 0 for no limit",
       [&limits](const std::string& value) { limits.memory_bytes = parse_count(value, 0, UINT32_MAX) << 20U; }},
      {"-j,--jobs", "N", "How many checks run at once; one for each processor by default",
       [&limits](const std::string& value) { limits.jobs = parse_count(value, 1, kMaxJobs); }},
      {"--shard", "I/N", "Check only the Ith of N parts of the input",
       [&options](const std::string& value) { set_shard(options, value); }},
      {"--no-cache", "", "Neither use nor store earlier results", set(options.ignores_cache)},
      {"--cache-dir", "DIR", "Where results are stored; ~/.cache/clverify by default", store(options.cache_folder)},
  };
}

std::vector<Task> tasks_to_run(std::vector<Task> tasks, const VerifyOptions& options) {
  std::vector<Task> kept;
  for (size_t index = 0; index < tasks.size(); ++index) {
    if (index % options.shards != options.shard - 1) continue;
    Task& task = kept.emplace_back(std::move(tasks[index]));
    task.wants_fixes = options.applies_fixes || options.suggests_fixes == "always" ||
                       (options.suggests_fixes == "auto" && options.format != "json");
    task.wants_pictures = options.format == "html";
    task.wants_stories = task.wants_pictures || options.style.shows_schedules;
  }
  return kept;
}

report::Report check_all(const std::vector<Task>& tasks, const VerifyOptions& options) {
  Cache cache(options.ignores_cache ? "" : options.cache_folder, options.limits.memory_bytes);
  ProgressLine progress(tasks.size());
  std::vector<TaskResult> results = run_tasks(
      tasks, options.limits, cache, [&](size_t done, const Task& task) { progress.show(done, task.sources.front()); });
  report::Report report;
  report.is_syntax_only = options.input.is_syntax_only;
  for (size_t index = 0; index < tasks.size(); ++index) {
    checker::Outcome& compilation = results[index].plan.value().compilation;
    if (compilation.verdict() == checker::Verdict::Verified) {
      report.add_warnings(compilation.warnings);
      report.files += tasks[index].sources.size();
    } else {
      report.add(std::move(compilation));
    }
    for (std::optional<Answer>& answer : results[index].answers) report.add(std::move(answer.value().outcome));
  }
  report::suppress_by_comments(report);
  return report;
}

// "out/reverse-1.json", after the kernel, or else the file.
void save_witnesses(report::Report& report, const std::filesystem::path& folder) {
  std::map<std::string, size_t> counts;
  for (report::Entry& entry : report.entries) {
    if (entry.suppression) continue;
    const auto& launch = entry.finding.witness.launch;
    const std::filesystem::path name =
        launch ? launch->kernel : report.subjects[entry.subjects.front()].outcome.place.file;
    const std::string stem = name.stem().string().substr(0, 200);
    const std::filesystem::path path = folder / fmt::format("{}-{}.json", stem, ++counts[stem]);
    write_atomically(path, checker::witness_file_text(entry.finding));
    entry.witness_path = path.string();
  }
}

std::optional<report::Baseline> baseline_of(const VerifyOptions& options, const Inputs& inputs) {
  if (!options.new_baseline.empty() && !std::filesystem::exists(options.new_baseline)) {
    return report::Baseline(options.new_baseline);
  }
  for (const std::string& path : {options.new_baseline, options.baseline, inputs.baseline}) {
    if (!path.empty()) return report::Baseline::read(path);
  }
  return std::nullopt;
}

void fix_and_check_again(report::Report& report, const std::optional<report::Baseline>& baseline,
                         const std::vector<Task>& tasks, const VerifyOptions& options) {
  report::Report known = report;
  if (baseline) baseline->suppress(known);
  Fixing fixing = apply_fixes(known);
  if (!fixing.applied.empty()) report = check_all(tasks, options);
  report.applied_fixes = std::move(fixing.applied);
  for (const Label& failure : fixing.failures) report.add_error(failure);
}

int exit_status(checker::Verdict verdict, bool allows_inconclusive) {
  if (verdict == checker::Verdict::Inconclusive) return allows_inconclusive ? 0 : kExitInconclusive;
  return verdict == checker::Verdict::Error ? kExitError : verdict == checker::Verdict::Defect ? kExitDefect : 0;
}

int verify(VerifyOptions& options, const Operands& operands) {
  if (options.device && !options.replays)
    throw InputError({}, "`--device` chooses where `--replay` runs; add `--replay`");
  options.limits.start = std::chrono::steady_clock::now();
  enlarge_stack();
  Inputs inputs = gather_inputs(options.input, operands);
  std::optional<report::Baseline> baseline = baseline_of(options, inputs);
  const std::vector<Task> tasks = tasks_to_run(std::move(inputs.tasks), options);
  report::Report report = check_all(tasks, options);
  try {
    if (options.applies_fixes) fix_and_check_again(report, baseline, tasks, options);
    if (baseline && !options.new_baseline.empty()) {
      baseline->update(report);
      write_atomically(options.new_baseline, baseline->text());
    }
    if (baseline) baseline->suppress(report);
    if (!options.witness_folder.empty()) save_witnesses(report, options.witness_folder);
    if (options.replays) replay_findings(report, options.device, options.limits);
  } catch (const InputError& error) {
    report.add_error({error.place(), error.what()});
  }
  report.settle();
  options.style.has_colour = options.colour == "always" || (options.colour == "auto" && wants_colour(STDOUT_FILENO));
  print_report(report, options.format, options.style);
  return exit_status(report.verdict(), options.allows_inconclusive || inputs.allows_inconclusive);
}

}  // namespace

Command verify_command() {
  const auto options = std::make_shared<VerifyOptions>();
  Command command{
      "", "PATH... [-- HOST_ARGS...]",
      "Prove OpenCL kernels and hosts free of races, barrier divergence and deadlocks, or show a failing run.",
      input_options(options->input), [options](const Operands& operands) { return verify(*options, operands); }};
  for (Option& option : run_options(*options)) command.options.push_back(std::move(option));
  return command;
}

}  // namespace clverify::cli
