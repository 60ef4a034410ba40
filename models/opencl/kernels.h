// What the API needs to know about the kernels of a program.
#pragma once

#include <vector>

#include "models/opencl/request.h"

namespace clverify::models::opencl {

void require_build_ended(const Request& request, const Program& program, cl_int error);

// Rejects a program that is not built.
std::vector<const ir::Function*> kernels_of(const Request& request, const Program& program);

std::shared_ptr<const KernelCode> code_of(State& state, const Kernel& kernel);

// Of its own variables, and of the __local arguments that are set.
uint64_t local_bytes(Request& request, const Kernel& kernel);

// The second argument of the call, which must be the index of a parameter.
size_t argument_index(const Request& request, const Kernel& kernel);

inline const ir::Variable& parameter_of(const Kernel& kernel, size_t index) {
  return *kernel.function->parameters[index].variable;
}

inline bool is_local_pointer(const ir::Type& type) {
  return type.kind == ir::TypeKind::Pointer && type.pointee.space == ir::Space::Local;
}

}  // namespace clverify::models::opencl
