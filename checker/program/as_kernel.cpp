#include "checker/program/as_kernel.h"

#include "ir/passes.h"
#include "ir/primitives.h"
#include "support/error.h"

namespace clverify::checker {
namespace {

// The kernel's instructions point to the types and variables of the program.
struct KernelModule {
  std::shared_ptr<const ir::Module> program;
  ir::Module module;
};

void recognise_images(ir::Module& module, ir::Function& function) {
  for (ir::Parameter& parameter : function.parameters) {
    const ir::Type& type = *parameter.variable->type;
    if (type.kind != ir::TypeKind::Pointer || type.element->name != ir::primitives::kTexel) continue;
    ir::Variable& image = module.variables.emplace_back(*parameter.variable);
    image.type = module.types.image("image2d_t", ir::ImageAccess::ReadWrite);
    parameter.variable = &image;
  }
}

// An array that is handed to a kernel is a buffer to it, whatever kind of variable it is to the program.
void make_buffer(semantics::Object& object, const ir::Type& parameter) {
  object.global = ir::kNone;
  if (parameter.kind == ir::TypeKind::Image) {
    object.type = nullptr;
  } else if (!object.is_buffer) {
    const bool is_array = object.type != nullptr && object.type->kind == ir::TypeKind::Array;
    object.type = is_array ? object.type->element : parameter.element;
    object.is_buffer = true;
  }
}

}  // namespace

std::shared_ptr<const ir::Module> as_kernel_module(const std::shared_ptr<const ir::Module>& program) {
  const auto both = std::make_shared<KernelModule>();
  both->program = program;
  ir::Module& module = both->module;
  module.cl_version = 200;
  module.origin = program->origin;
  module.globals = program->globals;
  module.functions = program->functions;
  for (ir::Global& global : module.globals) {
    const bool is_fixed = global.is_constant && !global.is_input;
    if (global.space != ir::Space::Local) global.space = is_fixed ? ir::Space::Constant : ir::Space::Global;
  }
  for (ir::Function& function : module.functions) {
    function.is_kernel = true;
    recognise_images(module, function);
  }
  return {both, &module};
}

semantics::Launch launch_on(const semantics::Launch& program, const ir::Function& function,
                            std::span<const semantics::Value> arguments, const Deadline& deadline) {
  const ir::Type& result = *function.type->element;
  if (result.is_aggregate() || result.lanes() > 1 || function.type->is_variadic)
    throw Unsupported(function.range.place(), "a work-item's function cannot be variadic, or return a struct");
  semantics::Launch launch = program;
  launch.kernel = std::make_shared<const ir::Function>(ir::flatten(*program.module, function, deadline));
  for (semantics::ObjectId id = 1; id < launch.memory.object_count(); ++id) {
    const semantics::Object& object = launch.memory[id];
    if (object.space == ir::Space::Local) continue;
    const ir::Space space =
        object.global == ir::kNone ? ir::Space::Global : launch.module->globals[object.global].space;
    launch.memory.edit(id).space = space;
    if (space == ir::Space::Constant) launch.memory.edit(id).is_writable = false;
  }
  launch.arguments.clear();
  for (const ir::Parameter& parameter : function.parameters) {
    const ir::Type& type = *parameter.variable->type;
    if (type.is_aggregate())
      throw Unsupported(parameter.variable->declared.place(), "pass a struct to work-items by its address");
    const std::span<const semantics::Value> lanes = arguments.first(parameter.values.size());
    arguments = arguments.subspan(lanes.size());
    launch.arguments.emplace_back(lanes.begin(), lanes.end());
    if (type.scalar == ir::Scalar::Pointer && launch.memory[lanes[0].object].is_live)
      make_buffer(launch.memory.edit(lanes[0].object), type);
  }
  return launch;
}

}  // namespace clverify::checker
