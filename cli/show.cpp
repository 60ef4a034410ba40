#include "cli/show.h"

#include <memory>

#include "cli/compiled_task.h"
#include "cli/files.h"
#include "cli/inputs.h"
#include "cli/launch_request.h"
#include "cli/scheduler.h"
#include "ir/passes.h"
#include "report/cvl/launch_program.h"
#include "support/error.h"

namespace clverify::cli {
namespace {

void show_function(const ir::Module& module, const ir::Function& function) {
  write_output(ir::print(module, function) + "\n");
  ir::validate(module, function);
}

void show_launch(const Task& task, const CompiledTask& compiled, const Deadline& deadline) {
  if (task.input != Task::Input::Kernels || compiled.kernels().size() != 1) {
    throw InputError({task.sources.front()},
                     "a .cvl program shows the launch of one kernel; choose it with `--kernel`");
  }
  semantics::Context context(deadline);
  auto kernel =
      std::make_shared<const ir::Function>(ir::flatten(*compiled.module(), *compiled.kernels().front(), deadline));
  semantics::Launch launch = semantics::Launch::open(context, compiled.module(), std::move(kernel));
  apply_request(target_of(task.settings), launch);
  write_output(report::launch_as_program(context, launch));
}

void show_task(const Task& task, const std::string& form) {
  const Deadline deadline = Deadline::after(kDefaultSubjectTime);
  const CompiledTask compiled(task, deadline);
  const checker::Outcome& compilation = compiled.plan().compilation;
  for (const std::vector<Label>* causes : {&compilation.errors, &compilation.obstacles}) {
    if (!causes->empty()) throw InputError(causes->front().place, causes->front().text);
  }
  if (!compiled.module()) throw InputError(compilation.place, "this is taken for a trace, which has no IR of its own");
  if (form == "cvl" || (form.empty() && target_of(task.settings).launch.has_size())) {
    return show_launch(task, compiled, deadline);
  }
  const ir::Module& module = *compiled.module();
  for (const ir::Function* kernel : compiled.kernels()) show_function(module, ir::flatten(module, *kernel, deadline));
  if (task.input == Task::Input::Kernels) return;
  for (const ir::Function& function : module.functions) {
    if (function.is_defined()) show_function(module, function);
  }
}

}  // namespace

Command show_command() {
  const auto options = std::make_shared<InputOptions>();
  const auto form = std::make_shared<std::string>();
  Command command{"show", "PATH...", "Print the IR that the checkers read, or a launch as a .cvl program.",
                  input_options(*options), [options, form](const Operands& operands) {
                    enlarge_stack();
                    for (const Task& task : gather_inputs(*options, operands).tasks) show_task(task, *form);
                    return 0;
                  }};
  command.options.push_back({"--as", "ir|cvl", "What to print; `cvl` if a launch size is given, and `ir` otherwise",
                             [form](const std::string& value) { *form = value; }});
  return command;
}

}  // namespace clverify::cli
