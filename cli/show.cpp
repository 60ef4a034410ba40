#include "cli/show.h"

#include <memory>

#include "cli/compiled_task.h"
#include "cli/files.h"
#include "cli/inputs.h"
#include "cli/scheduler.h"
#include "ir/passes.h"
#include "support/error.h"

namespace clverify::cli {
namespace {

void show_function(const ir::Module& module, const ir::Function& function) {
  write_output(ir::print(module, function) + "\n");
  ir::validate(module, function);
}

void show_task(const Task& task) {
  const Deadline deadline = Deadline::after(kDefaultSubjectTime);
  const CompiledTask compiled(task, deadline);
  const checker::Outcome& compilation = compiled.plan().compilation;
  for (const std::vector<Label>* causes : {&compilation.errors, &compilation.obstacles}) {
    if (!causes->empty()) throw InputError(causes->front().place, causes->front().text);
  }
  if (!compiled.module()) throw InputError(compilation.place, "this is taken for a trace, which has no IR of its own");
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
  return {"show", "PATH...", "Print the IR of each kernel, with its calls inlined, or of a program's functions.",
          input_options(*options), [options](const Operands& operands) {
            enlarge_stack();
            for (const Task& task : gather_inputs(*options, operands).tasks) show_task(task);
            return 0;
          }};
}

}  // namespace clverify::cli
