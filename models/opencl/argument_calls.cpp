// Setting the arguments of kernels.
#include "models/opencl/kernels.h"
#include "models/opencl/memory_objects.h"
#include "semantics/number_kinds.h"

namespace clverify::models::opencl {

using ir::TypeKind;
using semantics::Value;

namespace {

std::string_view image_type_name(cl_mem_object_type type) {
  switch (type) {
    case CL_MEM_OBJECT_IMAGE1D:
      return "image1d_t";
    case CL_MEM_OBJECT_IMAGE1D_BUFFER:
      return "image1d_buffer_t";
    case CL_MEM_OBJECT_IMAGE1D_ARRAY:
      return "image1d_array_t";
    case CL_MEM_OBJECT_IMAGE2D:
      return "image2d_t";
    case CL_MEM_OBJECT_IMAGE2D_ARRAY:
      return "image2d_array_t";
    default:
      return "image3d_t";
  }
}

// The CLK_ flags of OpenCL C.
uint64_t sampler_bits(const Sampler& sampler) {
  return (sampler.is_normalized ? 1 : 0) | (sampler.addressing - CL_ADDRESS_NONE) << 1 |
         (sampler.filter == CL_FILTER_LINEAR ? 0x20 : 0x10);
}

// One call of clSetKernelArg.
class ArgumentSetter {
 public:
  ArgumentSetter(Request& request, const Kernel& kernel, size_t index)
      : request_(request),
        kernel_(kernel),
        parameter_(parameter_of(kernel, index)),
        type_(*parameter_.type),
        size_(request.number(2)),
        value_(request[3]),
        old_storage_(kernel.arguments[index].storage) {}

  KernelArgument read() {
    if (is_local_pointer(type_)) return local_memory();
    if (type_.kind == TypeKind::Pointer || type_.kind == TypeKind::Image || type_.kind == TypeKind::Pipe)
      return memory_object();
    if (type_.kind == TypeKind::Sampler) return sampler();
    if (type_.kind == TypeKind::Opaque) request_.unsupported(fmt::format("an argument of type `{}`", type_.name));
    require_size(type_.size);
    expect(!value_.is_null(), CL_INVALID_ARG_VALUE, "needs a value, but the pointer is null");
    request_.call.touch(value_, size_, false);
    return type_.is_aggregate() ? aggregate() : numbers();
  }

 private:
  template <class... Arguments>
  void expect(bool condition, cl_int code, fmt::format_string<Arguments...> problem, Arguments&&... arguments) const {
    if (condition) return;
    throw Rejection{code,
                    fmt::format("parameter `{}` of kernel `{}` {}", parameter_.name, kernel_.function->name,
                                fmt::format(problem, std::forward<Arguments>(arguments)...)),
                    {{parameter_.declared.place(), fmt::format("its type is `{}`", ir::to_string(type_))}}};
  }

  void require_size(uint64_t size) const {
    expect(size_ == size, CL_INVALID_ARG_SIZE, "takes {} bytes, but the size given is {}", size, size_);
  }

  template <class T>
  const T& named_object(Value handle) const {
    const T& object = request_.object<T>(handle);
    expect(object.context == kernel_.context, CL_INVALID_CONTEXT, "is given a {} of another context", T::kKind.noun);
    return object;
  }

  // The old object serves again, unless a launch that is held back may point to it.
  KernelArgument in_own_object(ir::Space space, const ir::Type* type) const {
    semantics::Object object{parameter_.name, type, space == ir::Space::Local, parameter_.declared, space, size_};
    semantics::Memory& memory = request_.call.memory();
    KernelArgument argument;
    if (old_storage_ != semantics::kNoObject && request_.state.graph.is_empty()) {
      argument.storage = old_storage_;
      if (memory[old_storage_].size != size_) memory.edit(old_storage_).size = size_;
    } else {
      const semantics::Taint taint{semantics::Taint::Cause::Unset, parameter_.name, parameter_.declared};
      object.contents = semantics::Contents(semantics::Run::unset(request_.call.context().add_taint(taint)));
      argument.storage = memory.add(std::move(object));
    }
    argument.lanes = {Value::pointer(argument.storage)};
    return argument;
  }

  KernelArgument local_memory() const {
    expect(value_.is_null(), CL_INVALID_ARG_VALUE, "is __local, so the value must be null");
    expect(size_ > 0, CL_INVALID_ARG_SIZE, "is __local, so the size must not be 0");
    return in_own_object(ir::Space::Local, type_.element);
  }

  KernelArgument aggregate() const {
    KernelArgument argument = in_own_object(ir::Space::Private, &type_);
    copy_region(request_.call, Region::linear(argument.lanes[0], size_), Region::linear(value_, size_));
    return argument;
  }

  KernelArgument numbers() const {
    semantics::Context& context = request_.call.context();
    const semantics::Memory& memory = request_.call.memory();
    const unsigned lane_bytes = ir::size_of(type_.scalar);
    KernelArgument argument{.is_scalar = true};
    for (unsigned lane = 0; lane < type_.lanes(); ++lane) {
      const Value address = offset_by(value_, uint64_t{lane} * lane_bytes);
      if (!memory[address.object].holds(address.bits, lane_bytes)) {
        argument.lanes.push_back(context.approximation("a stray read", ir::width_of(type_.scalar)));
        continue;
      }
      semantics::Loaded loaded = memory.load(context, address, type_.scalar);
      if (context.is_unset(loaded.value)) {
        argument.unset = loaded.value.taint;
      } else if ((loaded.value.is_symbolic || loaded.value.bits != 0) &&
                 semantics::are_different_numbers(type_.scalar, loaded.tag.type)) {
        argument.mistyped_as = loaded.tag.type;
      }
      loaded.value.taint = 0;
      argument.lanes.push_back(loaded.value);
    }
    return argument;
  }

  KernelArgument sampler() const {
    require_size(sizeof(cl_sampler));
    expect(!value_.is_null(), CL_INVALID_SAMPLER, "needs a sampler, but the pointer is null");
    const auto& sampler = named_object<Sampler>(request_.element(value_, 0, ir::Scalar::Pointer));
    return {.lanes = {Value::of(sampler_bits(sampler))}, .handle = sampler.handle};
  }

  KernelArgument memory_object() const {
    require_size(sizeof(cl_mem));
    const Value handle = value_.is_null() ? Value() : request_.element(value_, 0, ir::Scalar::Pointer);
    if (handle.is_null() && type_.kind == TypeKind::Pointer) return {.lanes = {Value()}};
    const auto& memory = named_object<MemoryObject>(handle);
    if (type_.kind == TypeKind::Image) {
      require_image(memory);
    } else if (type_.kind == TypeKind::Pipe) {
      const std::optional<semantics::PipeShape>& pipe = request_.call.memory()[memory.object].pipe;
      expect(pipe.has_value(), CL_INVALID_MEM_OBJECT, "needs a pipe");
      expect(pipe.value().packet_bytes == type_.element->size, CL_INVALID_MEM_OBJECT,
             "has packets of {} bytes, but the pipe's have {}", type_.element->size, pipe.value().packet_bytes);
    } else {
      expect(memory.type == CL_MEM_OBJECT_BUFFER, CL_INVALID_MEM_OBJECT, "needs a buffer");
    }
    return {.lanes = {memory.at(0)}, .handle = memory.handle};
  }

  void require_image(const MemoryObject& memory) const {
    std::string wanted = type_.name;
    const size_t depth = wanted.find("_depth");
    if (depth != std::string::npos) wanted.erase(depth, 6);
    expect(memory.image && image_type_name(memory.type) == wanted, CL_INVALID_MEM_OBJECT, "needs an image of its type");
    expect(depth == std::string::npos || memory.image.value().format.image_channel_order == CL_DEPTH,
           CL_INVALID_MEM_OBJECT, "needs an image with the channel order CL_DEPTH");
    expect(type_.access != ir::ImageAccess::ReadOnly || (memory.flags & CL_MEM_WRITE_ONLY) == 0, CL_INVALID_ARG_VALUE,
           "is read_only, but the image is CL_MEM_WRITE_ONLY");
    expect(type_.access != ir::ImageAccess::WriteOnly || (memory.flags & CL_MEM_READ_ONLY) == 0, CL_INVALID_ARG_VALUE,
           "is write_only, but the image is CL_MEM_READ_ONLY");
  }

  Request& request_;
  const Kernel& kernel_;
  const ir::Variable& parameter_;
  const ir::Type& type_;
  uint64_t size_;
  Value value_;
  semantics::ObjectId old_storage_;
};

Value set_argument(Request& request) {
  auto& kernel = request.get<Kernel>(0);
  const size_t index = argument_index(request, kernel);
  kernel.arguments[index] = ArgumentSetter(request, kernel, index).read();
  kernel.arguments[index].site = request.call.range();
  return kSuccess;
}

Value set_svm_argument(Request& request) {
  auto& kernel = request.get<Kernel>(0);
  require_svm(request);
  const size_t index = argument_index(request, kernel);
  const ir::Variable& parameter = parameter_of(kernel, index);
  require(parameter.type->kind == TypeKind::Pointer && !is_local_pointer(*parameter.type), CL_INVALID_ARG_VALUE,
          "parameter `{}` does not point to global or constant memory", parameter.name);
  Value pointer = request[2];
  if (!pointer.is_null()) pointer.object = svm_allocation(request, pointer, kernel.context).kernel_view;
  const uint64_t alignment = std::max<uint64_t>(parameter.type->element->alignment, 1);
  require(pointer.bits % alignment == 0, CL_INVALID_ARG_VALUE,
          "parameter `{}` needs a pointer that is aligned to {} bytes", parameter.name, alignment);
  kernel.arguments[index] = {request.call.range(), {pointer}};
  return kSuccess;
}

Value set_execution_info(Request& request) {
  auto& kernel = request.get<Kernel>(0);
  const uint64_t size = request.number(2);
  require(request.has(3) || size == 0, CL_INVALID_VALUE, "the value is null");
  if (request.number(1) == CL_KERNEL_EXEC_INFO_SVM_PTRS) {
    require_svm(request);
    require(size % sizeof(void*) == 0, CL_INVALID_VALUE, "the size {} is not that of some pointers", size);
    std::vector<semantics::ObjectId> objects;
    for (uint64_t i = 0; i < size / sizeof(void*); ++i) {
      const Value pointer = request.element(request[3], i, ir::Scalar::Pointer);
      if (!pointer.is_null()) svm_allocation(request, pointer, kernel.context);
      objects.push_back(pointer.object);
    }
    kernel.svm_objects = std::move(objects);
    return kSuccess;
  }
  require(request.number(1) == CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM && size == sizeof(cl_bool), CL_INVALID_VALUE,
          "the device does not know parameter {:#x} of size {}", request.number(1), size);
  require(request.element(request[3], 0, ir::Scalar::I32).bits == CL_FALSE ||
              (require_svm(request) & CL_DEVICE_SVM_FINE_GRAIN_SYSTEM) != 0,
          CL_INVALID_OPERATION, "the device has no fine-grained system SVM");
  return kSuccess;
}

constexpr std::array kArgumentFunctions{
    ApiFunction{"clSetKernelArg", set_argument, 4},
    ApiFunction{"clSetKernelArgSVMPointer", set_svm_argument, 3},
    ApiFunction{"clSetKernelExecInfo", set_execution_info, 4},
};

}  // namespace

std::span<const ApiFunction> argument_functions() { return kArgumentFunctions; }

}  // namespace clverify::models::opencl
