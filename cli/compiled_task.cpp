#include "cli/compiled_task.h"

#include <fmt/format.h>

#include <algorithm>

#include "checker/fixes/find_fix.h"
#include "checker/host/check_host.h"
#include "checker/kernel/check_launch.h"
#include "checker/program/check_program.h"
#include "checker/story/picture.h"
#include "checker/story/story.h"
#include "cli/cache.h"
#include "cli/launch_request.h"
#include "frontend/frontend.h"
#include "support/error.h"

namespace clverify::cli {
namespace {

constexpr std::chrono::duration<double> kTimeForFix{3};

// Runs `work`, and records in `outcome` what stopped it. False if that was a limit or a bug, rather than the input.
template <class Work>
bool run_guarded(checker::Outcome& outcome, const Work& work) {
  const auto label_of = [&](const LocatedError& error) {
    return Label{error.place().file.empty() ? outcome.place : error.place(), error.what()};
  };
  try {
    work();
    return true;
  } catch (const InputError& error) {
    outcome.errors.push_back(label_of(error));
    return true;
  } catch (const Unsupported& error) {
    outcome.obstacles.push_back(label_of(error));
    return true;
  } catch (const OutOfTime&) {
    outcome.obstacles.push_back({outcome.place, kOutOfTimeText});
  } catch (const std::bad_alloc&) {
    outcome.obstacles.push_back({outcome.place, "the memory limit was reached; raise it with `--memory-limit`"});
  } catch (const std::exception& error) {
    outcome.obstacles.push_back({outcome.place, fmt::format("a bug in clverify stopped the check: {}", error.what())});
  }
  return false;
}

ir::Language language_of(const Task& task) {
  if (task.input == Task::Input::Kernels) return ir::Language::OpenClC;
  if (task.input == Task::Input::Concurrent) return ir::Language::Cvl;
  return task.is_cpp ? ir::Language::CStyleCpp : ir::Language::C;
}

ir::Origin origin_of(const Task& task, const Target& target) {
  ir::Origin origin;
  for (const std::string& source : task.sources) origin.units.push_back(SourceFile::read(source));
  for (const std::string& define : target.defines) origin.options.push_back("-D" + define);
  for (const std::string& folder : target.includes) origin.options.push_back("-I" + folder);
  for (const std::string& file : target.prefix_headers) origin.options.insert(origin.options.end(), {"-include", file});
  if (task.input == Task::Input::Kernels && !target.cl_std.empty())
    origin.options.push_back("-cl-std=" + target.cl_std);
  if (task.is_cpp) origin.options.insert(origin.options.end(), {"-x", "c++"});
  return origin;
}

// The frontend suggests `-D NAME=VALUE` for what looks like a missing macro.
std::string config_advice(const std::string& error, const Task& task) {
  constexpr std::string_view kOption = "pass `-D ";
  const size_t option = error.rfind(kOption);
  if (option == std::string::npos || task.input != Task::Input::Kernels) return "";
  const size_t define = option + kOption.size();
  return fmt::format("\nTo keep it, add this to .clverify.toml:\n[[kernels]]\npath = '{}'\ndefines = [\"{}\"]",
                     std::filesystem::path(task.sources.front()).filename().string(),
                     error.substr(define, error.find('`', define) - define));
}

// The checkers count steps, not seconds, so with time to spare even an undecided outcome would come out the same again.
bool is_repeatable(const checker::Outcome& outcome, const Deadline& deadline) {
  constexpr std::chrono::milliseconds kSpareTime(20);  // Z3 rounds its own timeout down
  return deadline.remaining() > kSpareTime &&
         std::none_of(outcome.obstacles.begin(), outcome.obstacles.end(),
                      [](const Label& obstacle) { return obstacle.text.find("needs Z3") != std::string::npos; });
}

}  // namespace

CompiledTask::CompiledTask(const Task& task, const Deadline& deadline)
    : task_(task), target_(target_of(task.settings)) {
  checker::Outcome& compilation = plan_.compilation;
  compilation.place = {task.sources.front()};
  run_guarded(compilation, [&] { compile(deadline); });
  for (Label& error : compilation.errors) error.text += config_advice(error.text, task);
  if (compilation.verdict() != checker::Verdict::Verified || task.is_syntax_only) plan_.subjects.clear();
}

void CompiledTask::compile(const Deadline& deadline) {
  const std::string& file = task_.sources.front();
  if (task_.input == Task::Input::Trace) {
    if (task_.is_syntax_only)
      throw InputError({file}, "`--syntax-only` needs source files, and this is taken for a trace");
    plan_.subjects.push_back({.subject = "the recorded program", .place = {file}});
    return;
  }
  module_ = frontend::compile(language_of(task_), origin_of(task_, target_), deadline);
  plan_.compilation.warnings = module_->warnings;
  if (task_.input != Task::Input::Host && !target_.device_profile.empty()) {
    plan_.compilation.warnings.push_back({{},
                                          "a device profile answers a host's queries; for kernels alone, give "
                                          "`--sub-group-size` and `--resident-groups`"});
  }
  if (task_.input == Task::Input::Kernels) {
    choose_kernels();
  } else {
    const ir::Function* main = module_->find_function("main");
    plan_.subjects.push_back({.subject = task_.input == Task::Input::Host ? "the host program" : "the program",
                              .place = main != nullptr ? main->range.place() : Place{file}});
  }
  // A host's verdict also depends on the files that it opens.
  if (task_.input != Task::Input::Host) plan_.dependencies = dependencies_of(module_->origin, target_.includes);
}

void CompiledTask::choose_kernels() {
  std::vector<std::string> names;
  for (const ir::Function& function : module_->functions) {
    if (!function.is_kernel || !function.is_defined()) continue;
    names.push_back(function.name);
    const bool is_skipped = std::count(task_.skipped_kernels.begin(), task_.skipped_kernels.end(), function.name) != 0;
    if (is_skipped || (!target_.kernel.empty() && function.name != target_.kernel)) continue;
    kernels_.push_back(&function);
    plan_.subjects.push_back({.subject = fmt::format("kernel `{}`", function.name), .place = function.range.place()});
  }
  if (!kernels_.empty()) {
    check_parameter_names(target_.launch, kernels_);
  } else if (!target_.kernel.empty() && !names.empty()) {
    throw InputError(plan_.compilation.place, fmt::format("there is no kernel `{}`; the kernels are: {}",
                                                          target_.kernel, fmt::join(names, ", ")));
  } else if (names.empty() && (!target_.kernel.empty() || !target_.launch.is_empty())) {
    throw InputError(plan_.compilation.place, "this file has no kernel to launch");
  }
}

checker::KernelUnderCheck CompiledTask::kernel_under_check(size_t subject) const {
  return {module_, kernels_[subject]->name, [this](semantics::Launch& open) { apply_request(target_, open); }};
}

checker::Outcome CompiledTask::run_checker(size_t subject, const Deadline& deadline) const {
  semantics::Context context(deadline);
  if (task_.input == Task::Input::Concurrent) {
    return checker::check_concurrent_program(context, module_, target_.settings);
  }
  if (task_.input == Task::Input::Kernels) {
    const semantics::Launch launch = kernel_under_check(subject).launch(context);
    return checker::check_launch(context, launch, target_.settings).outcome;
  }
  checker::HostInputs inputs{{task_.kernel_files.begin(), task_.kernel_files.end()}, task_.host_arguments};
  if (!target_.device_profile.empty()) inputs.device_profile = target_.device_profile;
  if (task_.input == Task::Input::Host) return checker::check_host(context, module_, inputs, target_.settings);
  return checker::check_trace(context, task_.sources.front(), inputs, target_.settings);
}

Answer CompiledTask::check(size_t subject, const Deadline& deadline) const {
  Answer answer{plan_.subjects[subject]};
  const bool has_run_its_course = run_guarded(answer.outcome, [&] { answer.outcome = run_checker(subject, deadline); });
  answer.outcome.subject = plan_.subjects[subject].subject;
  answer.outcome.place = plan_.subjects[subject].place;
  answer.is_final = has_run_its_course && is_repeatable(answer.outcome, deadline);
  const checker::Verdict verdict = answer.outcome.verdict();
  const bool is_kernel = task_.input == Task::Input::Kernels;
  answer.is_preliminary = (task_.wants_stories && !answer.outcome.findings.empty()) ||
                          (task_.wants_fixes && is_kernel && verdict == checker::Verdict::Defect) ||
                          (task_.wants_pictures && is_kernel && verdict <= checker::Verdict::Conditional);
  return answer;
}

Answer CompiledTask::illustrate(size_t subject, Answer answer, const Deadline& deadline) const {
  checker::Outcome& outcome = answer.outcome;
  const bool is_kernel = task_.input == Task::Input::Kernels;
  checker::Outcome failure;
  run_guarded(failure, [&] {
    for (checker::Finding& finding : outcome.findings) {
      if (task_.wants_stories) finding.story = checker::tell_story(finding, is_kernel, deadline);
    }
    if (!is_kernel) return;
    if (task_.wants_pictures && outcome.verdict() <= checker::Verdict::Conditional) {
      outcome.picture = checker::draw_proof(kernel_under_check(subject), outcome.preconditions, deadline);
    }
    const auto last_error = std::find_if(outcome.findings.rbegin(), outcome.findings.rend(),
                                         [](const checker::Finding& finding) { return finding.diagnostic.is_error(); });
    if (task_.wants_fixes && last_error != outcome.findings.rend()) {
      last_error->fix = checker::find_fix(kernel_under_check(subject), outcome, target_.settings,
                                          Deadline::after(std::min(deadline.remaining(), kTimeForFix)));
    }
  });
  answer.is_preliminary = false;
  answer.is_final = answer.is_final && !deadline.passed();
  return answer;
}

}  // namespace clverify::cli
