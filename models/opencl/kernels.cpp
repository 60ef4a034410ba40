#include "models/opencl/kernels.h"

#include <algorithm>
#include <set>

#include "models/opencl/commands.h"
#include "semantics/number_kinds.h"

namespace clverify::models::opencl {
namespace {

// Follows the parameter through phis and selects, which only copy it.
ParameterUse use_of(const ir::Function& kernel, const ir::Parameter& parameter) {
  std::vector<bool> is_copy(kernel.instructions.size());
  for (const ir::ValueId value : parameter.values) is_copy[value] = true;
  ParameterUse use;
  for (const ir::Block& block : kernel.blocks) {
    for (const ir::ValueId id : block.instructions) {
      const ir::Instruction& user = kernel[id];
      if (std::none_of(user.operands.begin(), user.operands.end(),
                       [&](ir::ValueId operand) { return is_copy[operand]; })) {
        continue;
      }
      if (user.op == ir::Op::Phi || user.op == ir::Op::Select) is_copy[id] = true;
      if (!use.first) use.first = user.range;
      if (!use.first_arithmetic && ir::is_pure(user.op) && semantics::is_arithmetic(user.op))
        use.first_arithmetic = user.range;
    }
  }
  return use;
}

}  // namespace

void require_build_ended(const Request& request, const Program& program, cl_int error) {
  require(is_known_complete(request.state, program.built), error,
          "the program's build was given a callback, and nothing has waited for it");
}

std::vector<const ir::Function*> kernels_of(const Request& request, const Program& program) {
  require_build_ended(request, program, CL_INVALID_PROGRAM_EXECUTABLE);
  require(program.module != nullptr, CL_INVALID_PROGRAM_EXECUTABLE, "the program has not been built");
  std::vector<const ir::Function*> kernels;
  for (const ir::Function& function : program.module->functions) {
    if (function.is_kernel && function.is_defined()) kernels.push_back(&function);
  }
  return kernels;
}

std::shared_ptr<const KernelCode> code_of(State& state, const Kernel& kernel) {
  auto& program = state.at<Program>(kernel.program);
  std::shared_ptr<const KernelCode>& known = program.code[kernel.function];
  if (known) return known;
  KernelCode code{state.driver->flatten(program.module, *kernel.function)};
  std::set<uint64_t> counted;
  for (const ir::Instruction& instruction : code.flattened->instructions) {
    if (instruction.op != ir::Op::GlobalAddress || !counted.insert(instruction.immediate).second) continue;
    const ir::Global& global = program.module->globals[instruction.immediate];
    if (global.space == ir::Space::Local) code.local_bytes += global.variable.type->size;
  }
  for (const ir::Parameter& parameter : code.flattened->parameters)
    code.uses.push_back(use_of(*code.flattened, parameter));
  return known = std::make_shared<const KernelCode>(std::move(code));
}

uint64_t local_bytes(Request& request, const Kernel& kernel) {
  uint64_t bytes = code_of(request.state, kernel)->local_bytes;
  for (size_t i = 0; i < kernel.arguments.size(); ++i) {
    if (!is_local_pointer(*parameter_of(kernel, i).type)) continue;
    const uint64_t size = request.call.memory()[kernel.arguments[i].storage].size.value_or(0);
    bytes = offset_of({bytes, size, 0}, 1, 0);
  }
  return bytes;
}

size_t argument_index(const Request& request, const Kernel& kernel) {
  if (request.number(1) < kernel.arguments.size()) return request.number(1);
  throw Rejection{CL_INVALID_ARG_INDEX,
                  fmt::format("there is no argument {}: kernel `{}` has {}", request.number(1), kernel.function->name,
                              kernel.arguments.size()),
                  {{kernel.function->range.place(), "the kernel"}}};
}

}  // namespace clverify::models::opencl
