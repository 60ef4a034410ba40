#include "models/opencl/memory_objects.h"

#include <bit>
#include <cctype>

namespace clverify::models::opencl {

using semantics::Value;

namespace {

// In `cl_mem d->input = clCreateBuffer(...)`, "d->input". Empty if the line has another form.
std::string assigned_variable(SourceRange call) {
  if (call.file == nullptr || call.column == 0) return {};
  std::string_view before = call.file->line(call.line).substr(0, call.column - 1U);
  const size_t equals = before.rfind('=');
  if (equals == std::string_view::npos || equals == 0) return {};
  before = before.substr(0, before.find_last_not_of(" \t", equals - 1) + 1);
  const std::string_view name = before.substr(before.find_last_of(" \t(){};,*") + 1);
  return !name.empty() && (std::isalpha(static_cast<unsigned char>(name[0])) != 0 || name[0] == '_') ? std::string(name)
                                                                                                     : "";
}

}  // namespace

void require_memory_flags(uint64_t flags) {
  require((flags & ~(kDeviceAccessFlags | kHostAccessFlags | kHostPointerFlags)) == 0, CL_INVALID_VALUE,
          "{:#x} are not flags of a memory object", flags);
  require(std::popcount(flags & kDeviceAccessFlags) <= 1, CL_INVALID_VALUE,
          "CL_MEM_READ_WRITE, CL_MEM_READ_ONLY and CL_MEM_WRITE_ONLY exclude each other");
  require(std::popcount(flags & kHostAccessFlags) <= 1, CL_INVALID_VALUE, "the CL_MEM_HOST_ flags exclude each other");
  require((flags & CL_MEM_USE_HOST_PTR) == 0 || (flags & kHostPointerFlags) == CL_MEM_USE_HOST_PTR, CL_INVALID_VALUE,
          "CL_MEM_USE_HOST_PTR excludes CL_MEM_ALLOC_HOST_PTR and CL_MEM_COPY_HOST_PTR");
}

void require_host_pointer(uint64_t flags, Value pointer) {
  const bool needs_pointer = (flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)) != 0;
  require(!needs_pointer || !pointer.is_null(), CL_INVALID_HOST_PTR,
          "the flags ask for a host pointer, but it is null");
  require(needs_pointer || pointer.is_null(), CL_INVALID_HOST_PTR,
          "a host pointer is given without CL_MEM_COPY_HOST_PTR or CL_MEM_USE_HOST_PTR");
}

void require_host_access(const MemoryObject& memory, bool reads, bool writes) {
  const uint64_t forbidden =
      CL_MEM_HOST_NO_ACCESS | (reads ? CL_MEM_HOST_WRITE_ONLY : 0) | (writes ? CL_MEM_HOST_READ_ONLY : 0);
  if ((memory.flags & forbidden) == 0) return;
  throw Rejection{CL_INVALID_OPERATION,
                  fmt::format("the flags of the memory object do not let the host {} it", writes ? "write" : "read"),
                  {{memory.created.place(), "it is created here"}}};
}

uint64_t inherit_flags(const MemoryObject& parent, uint64_t flags) {
  require_memory_flags(flags);
  require((flags & kHostPointerFlags) == 0, CL_INVALID_VALUE,
          "CL_MEM_USE_HOST_PTR, CL_MEM_ALLOC_HOST_PTR and CL_MEM_COPY_HOST_PTR are inherited, and cannot be given");
  const auto widens = [&](uint64_t group, uint64_t widest, uint64_t narrowest) {
    const uint64_t given = flags & group;
    const uint64_t inherited = parent.flags & group;
    return given != 0 && inherited != 0 && inherited != widest && given != inherited && given != narrowest;
  };
  require(!widens(kDeviceAccessFlags, CL_MEM_READ_WRITE, 0) && !widens(kHostAccessFlags, 0, CL_MEM_HOST_NO_ACCESS),
          CL_INVALID_VALUE, "the flags allow an access that those of the parent forbid");
  for (const uint64_t group : {kDeviceAccessFlags, kHostAccessFlags, kHostPointerFlags}) {
    if ((flags & group) == 0) flags |= parent.flags & group;
  }
  return flags;
}

bool read_memory_properties(Request& request) {
  if (request.properties(1, CL_INVALID_PROPERTY).size() > 1) request.unsupported("a property of an extension");
  return request.has(1);
}

semantics::Object device_storage(Request& request, uint64_t bytes, uint64_t flags) {
  const SourceRange origin = request.call.range();
  semantics::Object object{assigned_variable(origin)};
  if (object.name.empty()) object.name = fmt::format("the memory from line {}", origin.place().line);
  object.origin = origin;
  object.space = ir::Space::Global;
  object.size = bytes;
  object.is_readable = (flags & CL_MEM_WRITE_ONLY) == 0;
  object.is_writable = (flags & CL_MEM_READ_ONLY) == 0;
  const semantics::TaintId taint =
      request.call.context().add_taint({semantics::Taint::Cause::Unset, object.name, origin});
  object.contents = semantics::Contents(semantics::Run::unset(taint));
  return object;
}

MemoryObject& add_memory_object(Request& request, Handle context, MemoryObject memory, semantics::Object storage) {
  memory.object = request.call.memory().add(std::move(storage));
  if (memory.parent != 0) ++request.state.at<MemoryObject>(memory.parent).live_children;
  return request.create(context, std::move(memory));
}

MemoryObject& buffer_argument(Request& request, Enqueue& enqueue, size_t index) {
  auto& buffer = enqueue.get<MemoryObject>(request[index]);
  require(buffer.type == CL_MEM_OBJECT_BUFFER, CL_INVALID_MEM_OBJECT, "the memory object is not a buffer");
  return buffer;
}

Region buffer_range(const MemoryObject& buffer, uint64_t offset, uint64_t bytes) {
  if (fits(offset, bytes, buffer.size)) return Region::linear(buffer.at(offset), bytes);
  throw Rejection{CL_INVALID_VALUE,
                  fmt::format("{} bytes at offset {} do not fit in a buffer of {}", bytes, offset, buffer.size),
                  {{buffer.created.place(), "the buffer is created here"}}};
}

void free_when_idle(Request& request, semantics::ObjectId object) {
  const auto free_it = [object](State& state, Call& call, const Order& /*after*/) {
    state.shared.release_backing(object);
    state.lost_writes.forget(object);
    call.memory().release(object);
    return Effects();
  };
  schedule(request.state, request.call,
           {{request.actor(), free_it, Command::Purpose::Reaction}, request.state.graph.held_commands()});
}

uint64_t require_svm(const Request& request) {
  const uint64_t capabilities = request.device().number(CL_DEVICE_SVM_CAPABILITIES);
  require(capabilities != 0, CL_INVALID_OPERATION, "the device has no shared virtual memory");
  return capabilities;
}

const SvmAllocation& svm_allocation(const Request& request, Value pointer, Handle context) {
  const bool has_system_svm = (require_svm(request) & CL_DEVICE_SVM_FINE_GRAIN_SYSTEM) != 0;
  const auto allocation = request.state.shared.svm.find(pointer.object);
  if (allocation != request.state.shared.svm.end()) {
    if (allocation->second.context == context) return allocation->second;
    throw Rejection{CL_INVALID_CONTEXT, "the SVM allocation belongs to another context", {}, true};
  }
  if (has_system_svm) request.unsupported("SVM that does not come from `clSVMAlloc`");
  throw Rejection{CL_INVALID_VALUE, "the pointer does not come from `clSVMAlloc`, or has been freed", {}, true};
}

}  // namespace clverify::models::opencl
