// Creating buffers, sub-buffers and pipes; asking about memory objects, and releasing them.
#include <algorithm>

#include "models/opencl/memory_objects.h"
#include "models/opencl/transfers.h"

namespace clverify::models::opencl {

using semantics::Value;

namespace {

// Its flags, size and host pointer start at argument `first`.
Value add_buffer(Request& request, size_t first, bool has_property_list) {
  const Handle context = request.get<ContextObject>(0).handle;
  MemoryObject buffer;
  buffer.flags = request.number(first);
  buffer.size = request.number(first + 1);
  buffer.has_property_list = has_property_list;
  const Value host = request[first + 2];
  require_memory_flags(buffer.flags);
  const uint64_t limit = request.device().number(CL_DEVICE_MAX_MEM_ALLOC_SIZE);
  require(buffer.size > 0 && buffer.size <= limit, CL_INVALID_BUFFER_SIZE, "the size is {}, but must be from 1 to {}",
          buffer.size, limit);
  require_host_pointer(buffer.flags, host);
  const bool is_svm = request.state.shared.svm.contains(host.object);
  require(!is_svm || request.call.memory()[host.object].holds(host.bits, buffer.size), CL_INVALID_BUFFER_SIZE,
          "the size, {}, exceeds that of the SVM allocation", buffer.size);

  semantics::Object storage = device_storage(request, buffer.size, buffer.flags);
  const bool uses_host = (buffer.flags & CL_MEM_USE_HOST_PTR) != 0;
  if (uses_host) buffer.host_pointer = host;
  if (uses_host && is_svm) {
    storage.view_of = host.object;
    storage.view_offset = host.bits;
    return Value::of(add_memory_object(request, context, buffer, std::move(storage)).handle);
  }
  const bool host_exists = !host.is_null() && request.call.touch(host, buffer.size, false);
  const MemoryObject& created = add_memory_object(request, context, buffer, std::move(storage));
  if (!host.is_null())
    copy_region(request.call, buffer_range(created, 0, buffer.size), Region::linear(host, buffer.size));
  if (uses_host && host_exists) {
    request.state.shared.add_backing(created.object, {host.object, {host.bits, host.bits + buffer.size}}, false);
  }
  return Value::of(created.handle);
}

Value create_buffer(Request& request) { return add_buffer(request, 1, false); }
Value create_buffer_with_properties(Request& request) {
  return add_buffer(request, 2, read_memory_properties(request));
}

Value create_sub_buffer(Request& request) {
  const auto& parent = request.get<MemoryObject>(0);
  require(parent.type == CL_MEM_OBJECT_BUFFER && parent.parent == 0, CL_INVALID_MEM_OBJECT,
          "only a whole buffer can have sub-buffers");
  MemoryObject buffer;
  buffer.flags = inherit_flags(parent, request.number(1));
  require(request.number(2) == CL_BUFFER_CREATE_TYPE_REGION, CL_INVALID_VALUE,
          "the type is not CL_BUFFER_CREATE_TYPE_REGION");
  require(request.has(3), CL_INVALID_VALUE, "the region is null");
  buffer.parent = parent.handle;
  buffer.origin = request.element(request[3], 0, ir::Scalar::I64).bits;
  buffer.size = request.element(request[3], 1, ir::Scalar::I64).bits;
  require(buffer.size > 0, CL_INVALID_BUFFER_SIZE, "the region is empty");
  buffer_range(parent, buffer.origin, buffer.size);
  const uint64_t alignment = std::max<uint64_t>(request.device().number(CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8, 1);
  require(buffer.origin % alignment == 0, CL_MISALIGNED_SUB_BUFFER_OFFSET,
          "the origin {} is not a multiple of {} bytes", buffer.origin, alignment);
  if (!parent.host_pointer.is_null()) buffer.host_pointer = offset_by(parent.host_pointer, buffer.origin);

  semantics::Object view = device_storage(request, buffer.size, buffer.flags);
  view.view_of = parent.object;
  view.view_offset = buffer.origin;
  return Value::of(add_memory_object(request, parent.context, buffer, std::move(view)).handle);
}

Value create_pipe(Request& request) {
  const Handle context = request.get<ContextObject>(0).handle;
  require(request.device().number(CL_DEVICE_PIPE_SUPPORT) != 0, CL_INVALID_OPERATION, "the device has no pipes");
  MemoryObject pipe;
  pipe.type = CL_MEM_OBJECT_PIPE;
  pipe.flags = CL_MEM_READ_WRITE | CL_MEM_HOST_NO_ACCESS;
  require((request.number(1) & ~pipe.flags) == 0, CL_INVALID_VALUE,
          "a pipe can only have the flags CL_MEM_READ_WRITE and CL_MEM_HOST_NO_ACCESS");
  require(!request.has(4), CL_INVALID_VALUE, "the properties are not null");
  const semantics::PipeShape shape{request.number(2), request.number(3)};
  const uint64_t limit = request.device().number(CL_DEVICE_PIPE_MAX_PACKET_SIZE);
  require(shape.packet_bytes > 0 && shape.packet_bytes <= limit, CL_INVALID_PIPE_SIZE,
          "a packet has {} bytes, but must have from 1 to {}", shape.packet_bytes, limit);
  require(shape.capacity > 0, CL_INVALID_PIPE_SIZE, "the pipe has room for no packet");
  pipe.size = shape.packet_bytes * shape.capacity;

  semantics::Object storage = device_storage(request, semantics::PipeShape::kHeaderBytes + pipe.size, pipe.flags);
  storage.pipe = shape;
  storage.contents.fill({0, semantics::PipeShape::kHeaderBytes}, semantics::Run::zeroes());
  return Value::of(add_memory_object(request, context, pipe, std::move(storage)).handle);
}

Value get_pipe_info(Request& request) {
  const auto& shape = request.call.memory()[request.get<MemoryObject>(0).object].pipe;
  if (!shape) reject(CL_INVALID_MEM_OBJECT, "the memory object is not a pipe");
  switch (request.number(1)) {
    case CL_PIPE_PACKET_SIZE:
      return request.answer(Answer::uint(shape->packet_bytes));
    case CL_PIPE_MAX_PACKETS:
      return request.answer(Answer::uint(shape->capacity));
    case CL_PIPE_PROPERTIES:
      return request.answer({});
    default:
      request.reject_query();
  }
}

Value get_memory_info(Request& request) {
  const auto& memory = request.get<MemoryObject>(0);
  const SharedMemory& shared = request.state.shared;
  switch (request.number(1)) {
    case CL_MEM_TYPE:
      return request.answer(Answer::uint(memory.type));
    case CL_MEM_FLAGS:
      return request.answer(Answer::ulong(memory.flags));
    case CL_MEM_SIZE:
      return request.answer(Answer::ulong(memory.size));
    case CL_MEM_HOST_PTR:
      return request.answer(Answer::pointer(memory.host_pointer));
    case CL_MEM_MAP_COUNT:
      return request.answer(
          Answer::uint(std::count_if(shared.mappings.begin(), shared.mappings.end(),
                                     [&](const auto& entry) { return entry.second.owner == memory.handle; })));
    case CL_MEM_REFERENCE_COUNT:
      return request.answer(Answer::uint(memory.references));
    case CL_MEM_CONTEXT:
      return request.answer(request.borrow<ContextObject>(memory.context));
    case CL_MEM_ASSOCIATED_MEMOBJECT:
      return request.answer(request.borrow<MemoryObject>(memory.parent));
    case CL_MEM_OFFSET:
      return request.answer(Answer::ulong(memory.origin));
    case CL_MEM_USES_SVM_POINTER:
      return request.answer(Answer::uint(shared.svm.contains(memory.host_pointer.object) ? 1 : 0));
    case CL_MEM_PROPERTIES:
      return request.answer(memory.has_property_list ? Answer::ulong(0) : Answer());
    default:
      request.reject_query();
  }
}

// A buffer lasts as long as the sub-buffers and images that were made from it.
void destroy_if_unused(Request& request, MemoryObject& memory) {
  if (memory.references > 0 || memory.live_children > 0) return;
  State& state = request.state;
  memory.is_borrowed = false;
  state.shared.end_mappings(memory.handle, request.call.range());
  if (!memory.destructors.empty()) {
    Order idle = state.graph.held_commands();
    idle.clock = state.pending.users_of(request.call.memory().locate(memory.at(0)).object);
    schedule_destructors(request, std::move(idle), memory.handle, std::exchange(memory.destructors, {}));
  }
  free_when_idle(request, memory.object);
  if (memory.parent == 0) return;
  auto& parent = state.at<MemoryObject>(memory.parent);
  --parent.live_children;
  destroy_if_unused(request, parent);
}

Value release_memory(Request& request) {
  auto& memory = request.get<MemoryObject>(0);
  if (request.release(memory)) destroy_if_unused(request, memory);
  return kSuccess;
}

Value migrate_memory(Request& request) {
  Enqueue enqueue(request, CL_COMMAND_MIGRATE_MEM_OBJECTS);
  require(request.number(1) > 0 && request.has(2), CL_INVALID_VALUE, "the list of memory objects is empty");
  const uint64_t flags = request.number(3);
  require_migration_flags(flags);
  std::vector<Region> regions;
  for (uint64_t i = 0; i < request.number(1); ++i) {
    const auto& memory = enqueue.get<MemoryObject>(request.element(request[2], i, ir::Scalar::Pointer));
    if (memory.type == CL_MEM_OBJECT_PIPE) continue;
    regions.push_back(Region::linear(memory.at(0), request.call.memory()[memory.object].size.value_or(0)));
  }
  return enqueue.submit(migration(request, std::move(regions), flags), false);
}

constexpr std::array kMemoryFunctions{
    ApiFunction{"clCreateBuffer", create_buffer, 5, Role::Prepares, ApiFunction::Result::Object},
    ApiFunction{"clCreateBufferWithProperties", create_buffer_with_properties, 6, Role::Prepares,
                ApiFunction::Result::Object},
    ApiFunction{"clCreateSubBuffer", create_sub_buffer, 5, Role::Prepares, ApiFunction::Result::Object},
    ApiFunction{"clCreatePipe", create_pipe, 6, Role::Prepares, ApiFunction::Result::Object},
    ApiFunction{"clGetPipeInfo", get_pipe_info, 5},
    ApiFunction{"clGetMemObjectInfo", get_memory_info, 5},
    ApiFunction{"clRetainMemObject", retain<MemoryObject>, 1},
    ApiFunction{"clReleaseMemObject", release_memory, 1, Role::WindsUp},
    ApiFunction{"clSetMemObjectDestructorCallback", add_destructor<MemoryObject>, 3},
    ApiFunction{"clEnqueueMigrateMemObjects", migrate_memory, 7, Role::Enqueues},
};

}  // namespace

std::span<const ApiFunction> memory_functions() { return kMemoryFunctions; }

}  // namespace clverify::models::opencl
