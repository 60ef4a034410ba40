// Creating kernels, and asking about them.
#include <algorithm>

#include "models/opencl/kernels.h"

namespace clverify::models::opencl {

using ir::Scalar;
using ir::TypeKind;
using semantics::Value;

namespace {

Kernel& add_kernel(Request& request, Program& program, const ir::Function& function) {
  ++program.live_kernels;
  return request.create(program.context,
                        Kernel{{}, program.handle, &function, std::vector<KernelArgument>(function.parameters.size())});
}

Value create_kernel(Request& request) {
  auto& program = request.get<Program>(0);
  const std::vector<const ir::Function*> kernels = kernels_of(request, program);
  require(request.has(1), CL_INVALID_VALUE, "the name is null");
  const std::string name = request.call.string(request[1]);
  const auto kernel =
      std::find_if(kernels.begin(), kernels.end(), [&](const ir::Function* k) { return k->name == name; });
  require(kernel != kernels.end(), CL_INVALID_KERNEL_NAME, "the program has no kernel `{}`", name);
  return Value::of(add_kernel(request, program, **kernel).handle);
}

Value create_all_kernels(Request& request) {
  auto& program = request.get<Program>(0);
  const std::vector<const ir::Function*> kernels = kernels_of(request, program);
  require(!request.has(2) || request.number(1) >= kernels.size(), CL_INVALID_VALUE,
          "the program has {} kernels, but the list has room for {}", kernels.size(), request.number(1));
  for (size_t i = 0; request.has(2) && i < kernels.size(); ++i) {
    request.call.store(offset_by(request[2], 8 * i), Scalar::Pointer,
                       Value::of(add_kernel(request, program, *kernels[i]).handle));
  }
  request.put(3, Scalar::I32, kernels.size());
  return kSuccess;
}

Value clone_kernel(Request& request) {
  const auto& original = request.get<Kernel>(0);
  Kernel& clone = add_kernel(request, request.state.at<Program>(original.program), *original.function);
  clone.arguments = original.arguments;
  clone.svm_objects = original.svm_objects;
  clone.sub_group_size = original.sub_group_size;
  for (KernelArgument& argument : clone.arguments) {
    if (argument.storage == semantics::kNoObject) continue;
    argument.storage = request.call.memory().add(request.call.memory()[argument.storage]);
    argument.lanes = {Value::pointer(argument.storage)};
  }
  return Value::of(clone.handle);
}

Value release_kernel(Request& request) {
  auto& kernel = request.get<Kernel>(0);
  if (request.release(kernel)) --request.state.at<Program>(kernel.program).live_kernels;
  return kSuccess;
}

Value get_kernel_info(Request& request) {
  const auto& kernel = request.get<Kernel>(0);
  const auto& size = kernel.function->required_local_size;
  switch (request.number(1)) {
    case CL_KERNEL_FUNCTION_NAME:
      return request.answer(Answer::text(kernel.function->name));
    case CL_KERNEL_NUM_ARGS:
      return request.answer(Answer::uint(kernel.arguments.size()));
    case CL_KERNEL_REFERENCE_COUNT:
      return request.answer(Answer::uint(kernel.references));
    case CL_KERNEL_CONTEXT:
      return request.answer(request.borrow<ContextObject>(kernel.context));
    case CL_KERNEL_PROGRAM:
      return request.answer(request.borrow<Program>(kernel.program));
    case CL_KERNEL_ATTRIBUTES:
      return request.answer(Answer::text(size ? fmt::format("reqd_work_group_size({})", fmt::join(*size, ",")) : ""));
    default:
      request.reject_query();
  }
}

uint64_t address_qualifier(const ir::Type& type) {
  if (type.kind == TypeKind::Image || type.kind == TypeKind::Pipe) return CL_KERNEL_ARG_ADDRESS_GLOBAL;
  if (type.kind != TypeKind::Pointer) return CL_KERNEL_ARG_ADDRESS_PRIVATE;
  if (type.pointee.space == ir::Space::Constant) return CL_KERNEL_ARG_ADDRESS_CONSTANT;
  return is_local_pointer(type) ? CL_KERNEL_ARG_ADDRESS_LOCAL : CL_KERNEL_ARG_ADDRESS_GLOBAL;
}

uint64_t type_qualifiers(const ir::Type& type) {
  if (type.kind != TypeKind::Pointer) return type.kind == TypeKind::Pipe ? CL_KERNEL_ARG_TYPE_PIPE : 0;
  const bool is_const = type.pointee.is_const || type.pointee.space == ir::Space::Constant;
  return (is_const ? CL_KERNEL_ARG_TYPE_CONST : 0) | (type.pointee.is_volatile ? CL_KERNEL_ARG_TYPE_VOLATILE : 0);
}

std::string declared_type_name(const ir::Parameter& parameter) {
  const ir::Type& type = *parameter.variable->type;
  if (!parameter.type_name.empty()) return parameter.type_name;
  if (type.kind == TypeKind::Pointer) return ir::to_string(*type.element) + "*";
  return ir::to_string(type.kind == TypeKind::Pipe ? *type.element : type);
}

Value get_argument_info(Request& request) {
  const auto& kernel = request.get<Kernel>(0);
  const ir::Variable& parameter = parameter_of(kernel, argument_index(request, kernel));
  const ir::Type& type = *parameter.type;
  const auto& program = request.state.at<Program>(kernel.program);
  require(std::ranges::count(program.module->origin.options, "-cl-kernel-arg-info") != 0,
          CL_KERNEL_ARG_INFO_NOT_AVAILABLE, "the program was built without `-cl-kernel-arg-info`");
  const bool has_access = type.kind == TypeKind::Image || type.kind == TypeKind::Pipe;
  switch (request.number(2)) {
    case CL_KERNEL_ARG_ADDRESS_QUALIFIER:
      return request.answer(Answer::uint(address_qualifier(type)));
    case CL_KERNEL_ARG_ACCESS_QUALIFIER:
      return request.answer(Answer::uint(has_access
                                             ? CL_KERNEL_ARG_ACCESS_READ_ONLY + static_cast<uint64_t>(type.access)
                                             : CL_KERNEL_ARG_ACCESS_NONE));
    case CL_KERNEL_ARG_TYPE_NAME:
      return request.answer(Answer::text(declared_type_name(kernel.function->parameters[request.number(1)])));
    case CL_KERNEL_ARG_TYPE_QUALIFIER:
      return request.answer(Answer::ulong(type_qualifiers(type)));
    case CL_KERNEL_ARG_NAME:
      return request.answer(Answer::text(parameter.name));
    default:
      request.reject_query();
  }
}

uint64_t largest_group(const Request& request, const Kernel& kernel) {
  const semantics::Triple required = kernel.function->required_local_size.value_or(semantics::Triple{});
  return std::max(request.device().kernel_group_size(),
                  std::min(volume_of(required), request.device().number(CL_DEVICE_MAX_WORK_GROUP_SIZE)));
}

Value get_work_group_info(Request& request) {
  const auto& kernel = request.get<Kernel>(0);
  if (request.has(1)) request.require_device(request[1]);
  const semantics::Triple required = kernel.function->required_local_size.value_or(semantics::Triple{});
  switch (request.number(2)) {
    case CL_KERNEL_WORK_GROUP_SIZE:
      return request.answer(Answer::ulong(largest_group(request, kernel)));
    case CL_KERNEL_COMPILE_WORK_GROUP_SIZE:
      return request.answer(Answer::array(Scalar::I64, {required.begin(), required.end()}));
    case CL_KERNEL_LOCAL_MEM_SIZE:
      return request.answer(Answer::ulong(local_bytes(request, kernel)));
    case CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE:
      return request.answer(Answer::ulong(request.device().preferred_group_multiple()));
    case CL_KERNEL_PRIVATE_MEM_SIZE:
      return request.answer(Answer::ulong(0));
    default:
      request.reject_query();
  }
}

// A host that is told a size of sub-groups may rely on it, so the kernel is launched with that size from then on.
Value get_sub_group_info(Request& request) {
  auto& kernel = request.get<Kernel>(0);
  if (request.has(1)) request.require_device(request[1]);
  require(request.device().number(CL_DEVICE_MAX_NUM_SUB_GROUPS) != 0, CL_INVALID_OPERATION,
          "the device has no sub-groups");
  const uint64_t parameter = request.number(2);
  if (parameter == CL_KERNEL_COMPILE_NUM_SUB_GROUPS) return request.answer(Answer::ulong(0));
  const uint64_t size = kernel.function->required_sub_group_size.value_or(request.state.driver->sub_group_size());
  const uint64_t most_items = largest_group(request, kernel);
  if (parameter == CL_KERNEL_MAX_NUM_SUB_GROUPS) return request.answer(Answer::ulong((most_items + size - 1) / size));

  const uint64_t inputs = request.number(3) / sizeof(size_t);
  require(request.has(4) && request.number(3) % sizeof(size_t) == 0 && inputs >= 1 && inputs <= 3, CL_INVALID_VALUE,
          "the input must be from one to three values of type size_t");
  uint64_t product = 1;
  for (uint64_t i = 0; i < inputs; ++i) product *= request.element(request[4], i, Scalar::I64).bits;
  kernel.sub_group_size = static_cast<unsigned>(size);
  request.state.driver->assume(fmt::format("sub-groups of kernel `{}` have {} work-items, as `{}` answered",
                                           kernel.function->name, size, request.function.name));
  switch (parameter) {
    case CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE:
      return request.answer(Answer::ulong(size));
    case CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE:
      return request.answer(Answer::ulong((product + size - 1) / size));
    case CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT: {
      const bool is_possible = product <= most_items / size;
      std::vector<uint64_t> sizes(std::clamp<uint64_t>(request.number(5) / sizeof(size_t), 1, 3), is_possible ? 1 : 0);
      sizes[0] *= product * size;
      return request.answer(Answer::array(Scalar::I64, sizes));
    }
    default:
      request.reject_query();
  }
}

constexpr std::array kKernelFunctions{
    ApiFunction{"clCreateKernel", create_kernel, 3, Role::Prepares, ApiFunction::Result::Object},
    ApiFunction{"clCreateKernelsInProgram", create_all_kernels, 4},
    ApiFunction{"clCloneKernel", clone_kernel, 2, Role::Prepares, ApiFunction::Result::Object},
    ApiFunction{"clRetainKernel", retain<Kernel>, 1},
    ApiFunction{"clReleaseKernel", release_kernel, 1, Role::WindsUp},
    ApiFunction{"clGetKernelInfo", get_kernel_info, 5},
    ApiFunction{"clGetKernelArgInfo", get_argument_info, 6},
    ApiFunction{"clGetKernelWorkGroupInfo", get_work_group_info, 6},
    ApiFunction{"clGetKernelSubGroupInfo", get_sub_group_info, 8},
};

}  // namespace

std::span<const ApiFunction> kernel_functions() { return kKernelFunctions; }

}  // namespace clverify::models::opencl
