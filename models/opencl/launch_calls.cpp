// Launching kernels: the sizes and arguments are validated here, and the driver checks what the kernel does with them.
#include <algorithm>

#include "models/opencl/command_checks.h"
#include "models/opencl/commands.h"
#include "models/opencl/kernels.h"

namespace clverify::models::opencl {

using semantics::NdRange;
using semantics::Triple;
using semantics::Value;

namespace {

std::string sizes_text(const Triple& sizes, unsigned dimensions) {
  return fmt::format("{}", fmt::join(sizes.begin(), sizes.begin() + dimensions, ","));
}

bool allows_uneven_groups(const Request& request, const Program& program) {
  const std::vector<std::string>& options = program.module->origin.options;
  return program.module->cl_version >= 200 && request.device().number(CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT) != 0 &&
         std::find(options.begin(), options.end(), "-cl-uniform-work-group-size") == options.end();
}

struct LaunchSizes {
  unsigned dimensions = 1;
  Triple offset{};
  Triple global{1, 1, 1};
  std::optional<Triple> local;
};

void require_local_size(Request& request, const Kernel& kernel, const LaunchSizes& sizes, const Triple& local) {
  const auto& required = kernel.function->required_local_size;
  if (required && *required != local) {
    throw Rejection{CL_INVALID_WORK_GROUP_SIZE,
                    fmt::format("the local size is {}, but the kernel requires {}", sizes_text(local, sizes.dimensions),
                                sizes_text(*required, 3)),
                    {{kernel.function->range.place(), "it has `reqd_work_group_size`"}}};
  }
  const uint64_t limit = request.device().number(CL_DEVICE_MAX_WORK_GROUP_SIZE);
  const uint64_t items = volume_of(local);
  if (items == 0 || items > limit) {
    reject(CL_INVALID_WORK_GROUP_SIZE, "the local size is {}, but a group must have from 1 to {} work-items",
           sizes_text(local, sizes.dimensions), limit);
  }
  for (size_t d = 0; d < 3; ++d) {
    const uint64_t item_limit = request.device().number(CL_DEVICE_MAX_WORK_ITEM_SIZES, d);
    require(local[d] <= item_limit, CL_INVALID_WORK_ITEM_SIZE,
            "the local size in dimension {} is {}, but at most {} is allowed", d, local[d], item_limit);
    if (sizes.global[d] % local[d] != 0 && !allows_uneven_groups(request, request.state.at<Program>(kernel.program))) {
      reject(CL_INVALID_WORK_GROUP_SIZE, "the global size {} is not a multiple of the local size {}",
             sizes_text(sizes.global, sizes.dimensions), sizes_text(local, sizes.dimensions));
    }
  }
}

NdRange range_of(Request& request, const Kernel& kernel, const LaunchSizes& sizes) {
  const std::optional<Triple> local = sizes.local ? sizes.local : kernel.function->required_local_size;
  if (local) require_local_size(request, kernel, sizes, *local);
  NdRange range{sizes.dimensions};
  range.sub_group_size = kernel.sub_group_size;
  range.max_group_size = request.device().number(CL_DEVICE_MAX_WORK_GROUP_SIZE);
  range.needs_even_groups = !local && !allows_uneven_groups(request, request.state.at<Program>(kernel.program));
  for (size_t d = 0; d < 3; ++d) {
    require(fits(sizes.offset[d], sizes.global[d], UINT64_MAX), CL_INVALID_GLOBAL_OFFSET,
            "in dimension {}, the offset plus the global size overflows", d);
    range.global_size[d] = sizes.global[d];
    range.offset[d] = sizes.offset[d];
    if (local) range.local_size[d] = (*local)[d];
  }
  range.complete();
  return range;
}

// A device may cache an image that is only read.
void require_one_access(const Kernel& kernel, size_t index) {
  const ir::Variable& parameter = parameter_of(kernel, index);
  for (size_t other = 0; other < index; ++other) {
    const ir::Variable& twin = parameter_of(kernel, other);
    if (kernel.arguments[other].handle != kernel.arguments[index].handle || twin.type->access == parameter.type->access)
      continue;
    throw Rejection{CL_INVALID_KERNEL_ARGS,
                    fmt::format("one image is passed as `{}` and as `{}`, whose access qualifiers differ", twin.name,
                                parameter.name),
                    {{kernel.arguments[index].site.place(), "it is passed again here"}},
                    true};
  }
}

void require_arguments(Request& request, const Kernel& kernel) {
  for (size_t i = 0; i < kernel.arguments.size(); ++i) {
    const KernelArgument& argument = kernel.arguments[i];
    const ir::Variable& parameter = parameter_of(kernel, i);
    if (argument.lanes.empty()) {
      throw Rejection{
          CL_INVALID_KERNEL_ARGS,
          fmt::format("argument {} of kernel `{}`, `{}`, has not been set", i, kernel.function->name, parameter.name),
          {{parameter.declared.place(), "the parameter"}}};
    }
    if (argument.handle == 0) continue;
    // Setting an argument does not retain its object.
    if (parameter.type->kind == ir::TypeKind::Sampler) {
      request.object<Sampler>(Value::of(argument.handle));
      continue;
    }
    if (parameter.type->kind == ir::TypeKind::Image) require_one_access(kernel, i);
    const auto& memory = request.object<MemoryObject>(Value::of(argument.handle));
    if (parameter.type->kind != ir::TypeKind::Pointer || parameter.type->pointee.space != ir::Space::Constant) continue;
    const uint64_t limit = request.device().number(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE);
    require(memory.size <= limit, CL_OUT_OF_RESOURCES, "`{}` has {} bytes, but the device has {} of constant memory",
            parameter.name, memory.size, limit);
  }
  const uint64_t needed = local_bytes(request, kernel);
  const uint64_t limit = request.device().number(CL_DEVICE_LOCAL_MEM_SIZE);
  require(needed <= limit, CL_OUT_OF_RESOURCES, "the kernel needs {} bytes of local memory, but the device has {}",
          needed, limit);
}

std::string_view host_type_name(ir::Scalar type) {
  if (!ir::is_float(type)) return "an integer";
  return type == ir::Scalar::F64 ? "a double" : "a float";
}

// Faults of scalar arguments count only if the kernel uses them. Each is reported once for a call that sets it.
void report_scalar_faults(Call& call, Kernel& kernel, const KernelCode& code) {
  for (size_t i = 0; i < kernel.arguments.size(); ++i) {
    KernelArgument& argument = kernel.arguments[i];
    const ir::Variable& parameter = parameter_of(kernel, i);
    const ParameterUse& use = code.uses[i];
    if (const semantics::TaintId unset = std::exchange(argument.unset, 0); unset != 0 && use.first) {
      const semantics::Taint& taint = call.context().taint(unset);
      call.report({Kind::Uninitialized,
                   fmt::format("`{}` is passed to kernel `{}` as `{}`, but was never written", taint.name,
                               kernel.function->name, parameter.name),
                   {{argument.site.place(), "it is passed here"},
                    {use.first->place(), "the kernel uses it"},
                    {taint.origin.place(), "it has no value from here on"}}});
    }
    if (const auto written = std::exchange(argument.mistyped_as, std::nullopt); written && use.first_arithmetic) {
      call.report({Kind::TypeMismatch,
                   fmt::format("the host passes {} for `{}`, which kernel `{}` takes as `{}`", host_type_name(*written),
                               parameter.name, kernel.function->name, ir::to_string(*parameter.type)),
                   {{argument.site.place(), fmt::format("these are the bytes of {}", host_type_name(*written))},
                    {use.first_arithmetic->place(), "the kernel computes with them"}},
                   {{"help", "`clSetKernelArg` converts nothing; pass a variable of the parameter's type"}}});
    }
  }
}

// Findings inside the kernel speak of a buffer by its parameter's name and type.
void name_buffers(semantics::Memory& memory, const semantics::Launch& launch) {
  for (size_t i = launch.arguments.size(); i-- > 0;) {
    const ir::Variable& parameter = *launch.kernel->parameters[i].variable;
    const Value pointer = launch.arguments[i][0];
    const semantics::Object& object = memory[pointer.object];
    if (object.space != ir::Space::Global || pointer.bits != 0) continue;
    const ir::Type* element = parameter.type->kind == ir::TypeKind::Pointer ? parameter.type->element : nullptr;
    if (object.name == parameter.name && object.type == element) continue;
    semantics::Object& renamed = memory.edit(pointer.object);
    renamed.name = parameter.name;
    renamed.type = element;
    renamed.is_buffer = element != nullptr;
  }
}

// A driver makes only those SVM allocations available that it has been told about.
void check_svm_was_named(const State& state, Call& call, const semantics::Launch& launch, const Actor& actor,
                         const std::vector<semantics::ObjectId>& named, const semantics::Footprint& footprint) {
  const auto is_passed = [&](const std::vector<Value>& lanes) {
    return call.memory().locate(lanes[0]).object == footprint.object;
  };
  if (!state.shared.svm.contains(footprint.object) || std::ranges::count(named, footprint.object) != 0 ||
      std::ranges::any_of(launch.arguments, is_passed)) {
    return;
  }
  const std::string object = name_of(call.memory()[footprint.object]);
  Fault fault{{Kind::ApiMisuse,
               fmt::format("{} reaches {} through a pointer, but the driver was not told of it", actor.name(), object)},
              !footprint.sure_read.empty() || !footprint.sure_write.empty()};
  actor.at(footprint.may_write.empty() ? footprint.first_read : footprint.first_write)
      .label(fault.labels, "uses " + object);
  fault.notes.push_back({"help", "list it with `clSetKernelExecInfo` and CL_KERNEL_EXEC_INFO_SVM_PTRS"});
  report_fault(call, std::move(fault));
}

Effects perform_launch(State& state, Call& call, const semantics::Launch& launch, SourceRange site) {
  name_buffers(call.memory(), launch);
  Effects effects{state.driver->launch(call, launch, site)};
  // Work-items share a pipe safely, but its state is only consistent between commands that are ordered.
  for (const std::vector<Value>& lanes : launch.arguments) {
    if (call.memory()[lanes[0].object].pipe) effects.device.push_back({lanes[0].object, {}, {{0, 1}}, {{0, 1}}});
  }
  return effects;
}

Value submit_launch(Request& request, Enqueue& enqueue, Kernel& kernel, const LaunchSizes& sizes) {
  require_arguments(request, kernel);
  const NdRange range = range_of(request, kernel, sizes);
  if (volume_of(sizes.global) == 0) {
    require(request.device().version() >= 21, CL_INVALID_GLOBAL_WORK_SIZE,
            "a global size is 0, which devices accept only since OpenCL 2.1");
    return enqueue.submit({request.actor()}, false);
  }

  const auto& program = request.state.at<Program>(kernel.program);
  const std::shared_ptr<const KernelCode> code = code_of(request.state, kernel);
  report_scalar_faults(request.call, kernel, *code);
  auto launch = std::make_shared<semantics::Launch>(semantics::Launch{program.module, code->flattened, range});
  launch->globals = program.globals;
  launch->arguments.reserve(kernel.arguments.size());
  for (const KernelArgument& argument : kernel.arguments) launch->arguments.push_back(argument.lanes);
  const Actor actor{request.function.name, request.call.range(), kernel.function};
  const auto perform = [launch, actor, named = kernel.svm_objects](State& state, Call& call, const Order& /*after*/) {
    Effects effects = perform_launch(state, call, *launch, actor.site);
    for (const semantics::Footprint& footprint : effects.device) {
      check_svm_was_named(state, call, *launch, actor, named, footprint);
    }
    return effects;
  };
  return enqueue.submit({actor, perform}, false);
}

Value launch_range(Request& request) {
  Enqueue enqueue(request, CL_COMMAND_NDRANGE_KERNEL);
  auto& kernel = enqueue.get<Kernel>(request[1]);
  LaunchSizes sizes{static_cast<unsigned>(request.number(2))};
  require(sizes.dimensions >= 1 && sizes.dimensions <= 3, CL_INVALID_WORK_DIMENSION,
          "there are {} dimensions, not 1, 2 or 3", sizes.dimensions);
  if (request.has(5)) sizes.local = {1, 1, 1};
  for (unsigned d = 0; d < sizes.dimensions; ++d) {
    if (request.has(3)) sizes.offset[d] = request.element(request[3], d, ir::Scalar::I64).bits;
    sizes.global[d] = request.has(4) ? request.element(request[4], d, ir::Scalar::I64).bits : 0;
    if (sizes.local) (*sizes.local)[d] = request.element(request[5], d, ir::Scalar::I64).bits;
  }
  return submit_launch(request, enqueue, kernel, sizes);
}

Value launch_task(Request& request) {
  Enqueue enqueue(request, CL_COMMAND_TASK);
  return submit_launch(request, enqueue, enqueue.get<Kernel>(request[1]), {.local = Triple{1, 1, 1}});
}

constexpr std::array kLaunchFunctions{
    ApiFunction{"clEnqueueNDRangeKernel", launch_range, 9, Role::Enqueues},
    ApiFunction{"clEnqueueTask", launch_task, 5, Role::Enqueues},
};

}  // namespace

std::span<const ApiFunction> launch_functions() { return kLaunchFunctions; }

}  // namespace clverify::models::opencl
