// Shared virtual memory: an allocation is one object, which host and kernels both point into.
#include <bit>

#include "models/opencl/command_checks.h"
#include "models/opencl/memory_objects.h"
#include "models/opencl/transfers.h"

namespace clverify::models::opencl {

using semantics::Value;

namespace {

Value allocate_svm(Request& request) {
  const Handle context = request.get<ContextObject>(0).handle;
  const uint64_t flags = request.number(1);
  const uint64_t size = request.number(2);
  const uint64_t capabilities = require_svm(request);
  const bool is_fine_grained = (flags & CL_MEM_SVM_FINE_GRAIN_BUFFER) != 0;
  require((flags & ~(kDeviceAccessFlags | CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS)) == 0 &&
              std::popcount(flags & kDeviceAccessFlags) <= 1 && (is_fine_grained || (flags & CL_MEM_SVM_ATOMICS) == 0),
          CL_INVALID_VALUE, "{:#x} are not flags of an SVM allocation", flags);
  require(!is_fine_grained || (capabilities & CL_DEVICE_SVM_FINE_GRAIN_BUFFER) != 0, CL_INVALID_VALUE,
          "the device has no fine-grained SVM");
  if ((flags & CL_MEM_SVM_ATOMICS) != 0) request.unsupported("SVM with atomics between host and device");
  const uint64_t limit = request.device().number(CL_DEVICE_MAX_MEM_ALLOC_SIZE);
  require(size > 0 && size <= limit, CL_INVALID_VALUE, "the size is {}, but must be from 1 to {}", size, limit);
  require(std::popcount(request.number(3)) <= 1, CL_INVALID_VALUE, "the alignment {} is not a power of two",
          request.number(3));

  // The access flags bind only kernels, so they go on the view that a kernel is given.
  const semantics::ObjectId object = request.call.memory().add(device_storage(request, size, 0));
  SvmAllocation allocation{is_fine_grained, object, context};
  if ((flags & (CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY)) != 0) {
    semantics::Object view = device_storage(request, size, flags);
    view.view_of = object;
    allocation.kernel_view = request.call.memory().add(std::move(view));
  }
  request.state.shared.svm.emplace(object, allocation);
  return Value::pointer(object);
}

void require_whole_allocation(const Request& request, Value pointer, Handle context) {
  svm_allocation(request, pointer, context);
  if (pointer.bits != 0) throw Rejection{CL_INVALID_VALUE, "the pointer is not the start of its allocation", {}, true};
}

void end_allocation(State& state, Call& call, semantics::ObjectId object) {
  state.shared.svm.erase(object);
  state.lost_writes.forget(object);
  call.memory().release(object);
}

// It does not wait for the commands that use the memory.
Value free_svm(Request& request) {
  const Handle context = request.get<ContextObject>(0).handle;
  if (!request.has(1)) return {};
  require_whole_allocation(request, request[1], context);
  State& state = request.state;
  const RangeAccess freeing{request.actor(), request[1].object, {0, UINT64_MAX}, true};
  if (const std::optional<Conflict> conflict =
          state.pending.find_conflict(state.timeline, state.known().clock, freeing)) {
    Diagnostic diagnostic = conflict->describe(request.call.memory());
    diagnostic.notes.back().text = "wait for the command first, or use `clEnqueueSVMFree`";
    report_fault(request.call, {std::move(diagnostic), conflict->is_sure()});
  }
  end_allocation(state, request.call, freeing.object);
  return {};
}

Value enqueue_free_svm(Request& request) {
  Enqueue enqueue(request, CL_COMMAND_SVM_FREE);
  require_svm(request);
  require(request.has(1) == request.has(2), CL_INVALID_VALUE, "the number of pointers does not match their list");
  std::vector<Value> pointers;
  for (uint64_t i = 0; i < request.number(1); ++i)
    pointers.push_back(request.element(request[2], i, ir::Scalar::Pointer));
  if (request.has(3)) {
    semantics::Object list{"svm_pointers"};
    list.size = pointers.size() * 8;
    const Value copy = Value::pointer(request.call.memory().add(std::move(list)));
    if (!pointers.empty()) request.call.memory().copy(copy, request[2], pointers.size() * 8);
    const auto call_host = [function = request[3], arguments = std::vector{request[0], request[1], copy, request[4]}](
                               State& state, Call& call, const Order& after) {
      const CallbackThread thread{CallbackThread::Purpose::Command, arguments[0].bits, after};
      return Effects{.callback = state.callbacks.start(state, call, thread, function, arguments)};
    };
    return enqueue.submit({request.actor(), call_host}, false);
  }
  std::erase_if(pointers, [](Value pointer) { return pointer.is_null(); });
  for (const Value pointer : pointers) require_whole_allocation(request, pointer, enqueue.queue().context);
  const auto free_them = [pointers](State& state, Call& call, const Order& /*after*/) {
    Effects effects;
    for (const Value pointer : pointers) {
      effects.host.push_back(
          writing(call.memory(), Region::linear(pointer, call.memory()[pointer.object].size.value_or(0))));
      end_allocation(state, call, pointer.object);
    }
    return effects;
  };
  return enqueue.submit({request.actor(), free_them}, false);
}

// Either end of a copy may be plain host memory.
End svm_end(Request& request, const Enqueue& enqueue, Value pointer, uint64_t bytes, bool writes) {
  require(!pointer.is_null(), CL_INVALID_VALUE, "a pointer is null");
  const End end{Region::linear(pointer, bytes), !request.state.shared.svm.contains(pointer.object)};
  if (!end.is_on_host) svm_allocation(request, pointer, enqueue.queue().context);
  check_host_region(request.call, end.region, writes);
  return end;
}

Value copy_svm(Request& request) {
  Enqueue enqueue(request, CL_COMMAND_SVM_MEMCPY);
  require_svm(request);
  const End destination = svm_end(request, enqueue, request[2], request.number(4), true);
  const End source = svm_end(request, enqueue, request[3], request.number(4), false);
  return enqueue.submit(disjoint_copy(request, destination, source), request.has(1));
}

Value fill_svm(Request& request) {
  Enqueue enqueue(request, CL_COMMAND_SVM_MEMFILL);
  require_svm(request);
  require_pattern(request[2], request.number(3), request.number(1), request.number(4));
  const End destination = svm_end(request, enqueue, request[1], request.number(4), true);
  return enqueue.submit(filling(request, destination, capture_pattern(request.call, request[2], request.number(3))),
                        false);
}

Value migrate_svm(Request& request) {
  Enqueue enqueue(request, CL_COMMAND_SVM_MIGRATE_MEM);
  require_svm(request);
  require(request.has(1) && request.has(2), CL_INVALID_VALUE, "the list of pointers is empty");
  require_migration_flags(request.number(4));
  std::vector<Region> regions;
  for (uint64_t i = 0; i < request.number(1); ++i) {
    const Value pointer = request.element(request[2], i, ir::Scalar::Pointer);
    const uint64_t bytes = request.has(3) ? request.element(request[3], i, ir::Scalar::I64).bits : 0;
    const semantics::Object& object = request.call.memory()[pointer.object];
    require(request.state.shared.svm.contains(pointer.object) && object.holds(pointer.bits, bytes), CL_INVALID_VALUE,
            "range {} does not lie within an SVM allocation", i);
    regions.push_back(bytes != 0 ? Region::linear(pointer, bytes)
                                 : Region::linear(Value::pointer(pointer.object), object.size.value_or(0)));
  }
  return enqueue.submit(migration(request, std::move(regions), request.number(4)), false);
}

constexpr std::array kSvmFunctions{
    ApiFunction{"clSVMAlloc", allocate_svm, 4, Role::Prepares, ApiFunction::Result::Plain},
    ApiFunction{"clSVMFree", free_svm, 2, Role::WindsUp, ApiFunction::Result::Plain},
    ApiFunction{"clEnqueueSVMFree", enqueue_free_svm, 8, Role::WindsUp},
    ApiFunction{"clEnqueueSVMMemcpy", copy_svm, 8, Role::Enqueues},
    ApiFunction{"clEnqueueSVMMemFill", fill_svm, 8, Role::Enqueues},
    ApiFunction{"clEnqueueSVMMigrateMem", migrate_svm, 8, Role::Enqueues},
};

}  // namespace

std::span<const ApiFunction> svm_functions() { return kSvmFunctions; }

}  // namespace clverify::models::opencl
