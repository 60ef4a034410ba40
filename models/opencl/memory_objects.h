// What buffers, images, pipes and SVM allocations have in common.
#pragma once

#include "models/opencl/commands.h"
#include "models/opencl/regions.h"

namespace clverify::models::opencl {

inline constexpr uint64_t kDeviceAccessFlags = CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY;
inline constexpr uint64_t kHostAccessFlags = CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS;
inline constexpr uint64_t kHostPointerFlags = CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR;

void require_memory_flags(uint64_t flags);
void require_host_pointer(uint64_t flags, semantics::Value pointer);
void require_host_access(const MemoryObject& memory, bool reads, bool writes);

// The flags of a sub-buffer, or of an image that is made from a buffer.
uint64_t inherit_flags(const MemoryObject& parent, uint64_t flags);

// The calls `...WithProperties` have a list as their second argument, for which the core API defines no property.
bool read_memory_properties(Request& request);

// Unset bytes on the device, named after the variable that the call's result is assigned to.
semantics::Object device_storage(Request& request, uint64_t bytes, uint64_t flags);

MemoryObject& add_memory_object(Request& request, Handle context, MemoryObject memory, semantics::Object storage);

MemoryObject& buffer_argument(Request& request, Enqueue& enqueue, size_t index);

// Rejects a region unless it lies within the buffer.
Region buffer_range(const MemoryObject& buffer, uint64_t offset, uint64_t bytes);

// Frees device memory once no command that is held back can need it.
void free_when_idle(Request& request, semantics::ObjectId object);

// The device's SVM capabilities. Rejects the call if it has none.
uint64_t require_svm(const Request& request);

// Rejects a pointer that leads into no live SVM allocation of the context.
const SvmAllocation& svm_allocation(const Request& request, semantics::Value pointer, Handle context);

}  // namespace clverify::models::opencl
