// Command queues, markers and barriers.
#include "models/opencl/commands.h"

namespace clverify::models::opencl {

using semantics::Value;

namespace {

constexpr uint64_t kHostQueueFlags = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE;

void require_queue_flags(const Request& request, uint64_t flags) {
  require((flags & ~kHostQueueFlags) == 0, CL_INVALID_VALUE, "{:#x} are not properties of a queue", flags);
  require((flags & ~request.device().number(CL_DEVICE_QUEUE_ON_HOST_PROPERTIES)) == 0, CL_INVALID_QUEUE_PROPERTIES,
          "the device does not support the queue properties {:#x}", flags);
}

Value add_queue(Request& request, Queue queue) {
  const auto& context = request.get<ContextObject>(0);
  request.require_device(request[1]);
  request.reject_in_callback("create a queue");
  require_queue_flags(request, queue.flags);
  return Value::of(request.create(context.handle, std::move(queue)).handle);
}

Value create_queue(Request& request) {
  Queue queue;
  queue.flags = request.number(2);
  return add_queue(request, std::move(queue));
}

Value create_queue_with_properties(Request& request) {
  Queue queue;
  queue.properties = request.properties(2, CL_INVALID_VALUE);
  for (size_t i = 0; i + 1 < queue.properties.size(); i += 2) {
    const uint64_t key = queue.properties[i];
    if (key == CL_QUEUE_SIZE || (key == CL_QUEUE_PROPERTIES && (queue.properties[i + 1] & CL_QUEUE_ON_DEVICE) != 0)) {
      request.unsupported("a queue on the device");
    }
    require(key == CL_QUEUE_PROPERTIES, CL_INVALID_VALUE, "{:#x} is not the name of a queue property", key);
    queue.flags = queue.properties[i + 1];
  }
  return add_queue(request, std::move(queue));
}

Value set_queue_property(Request& request) {
  request.get<Queue>(0);
  require_queue_flags(request, request.number(1));
  reject(CL_INVALID_OPERATION, "the properties of a queue cannot change since OpenCL 1.1");
}

Value get_queue_info(Request& request) {
  const auto& queue = request.get<Queue>(0);
  switch (request.number(1)) {
    case CL_QUEUE_CONTEXT:
      return request.answer(request.borrow<ContextObject>(queue.context));
    case CL_QUEUE_DEVICE:
      return request.answer(Answer::handle(kDevice));
    case CL_QUEUE_REFERENCE_COUNT:
      return request.answer(Answer::uint(queue.references));
    case CL_QUEUE_PROPERTIES:
      return request.answer(Answer::ulong(queue.flags));
    case CL_QUEUE_PROPERTIES_ARRAY:
      return request.answer(Answer::array(ir::Scalar::I64, queue.properties));
    case CL_QUEUE_DEVICE_DEFAULT:
      return request.answer(Answer::handle(0));
    case CL_QUEUE_SIZE:
      reject(CL_INVALID_COMMAND_QUEUE, "only a queue on the device has a size");
    default:
      request.reject_query();
  }
}

Value flush_queue(Request& request) {
  flush(request.get<Queue>(0));
  return kSuccess;
}

Value release_queue(Request& request) {
  flush_queue(request);
  return release<Queue>(request);
}

Value finish_queue(Request& request) {
  auto& queue = request.get<Queue>(0);
  flush(queue);
  wait_for(request, queue.everything);
  if (request.state.callbacks.running() == nullptr) queue.everything = queue.barrier = {};  // all of it is retired
  return kSuccess;
}

Value enqueue_marker_with_list(Request& request) { return Enqueue(request, CL_COMMAND_MARKER).submit_marker(false); }
Value enqueue_barrier_with_list(Request& request) { return Enqueue(request, CL_COMMAND_BARRIER).submit_marker(true); }

Value enqueue_marker(Request& request) {
  Enqueue enqueue(request, CL_COMMAND_MARKER, std::nullopt, request[1]);
  require(request.has(1), CL_INVALID_VALUE, "`event` is null");
  return enqueue.submit_marker(false);
}

Value enqueue_barrier(Request& request) {
  return Enqueue(request, CL_COMMAND_BARRIER, std::nullopt, {}).submit_marker(true);
}

Value enqueue_wait_for_events(Request& request) {
  const Handle context = request.get<Queue>(0).context;
  require(request.number(1) > 0 && request.has(2), CL_INVALID_VALUE, "the list of events is empty");
  return Enqueue(request, CL_COMMAND_BARRIER, read_events(request, 1, context, CL_INVALID_EVENT).order, {})
      .submit_marker(true);
}

constexpr std::array kQueueFunctions{
    ApiFunction{"clCreateCommandQueue", create_queue, 4, Role::Prepares, ApiFunction::Result::Object},
    ApiFunction{"clCreateCommandQueueWithProperties", create_queue_with_properties, 4, Role::Prepares,
                ApiFunction::Result::Object},
    ApiFunction{"clRetainCommandQueue", retain<Queue>, 1},
    ApiFunction{"clReleaseCommandQueue", release_queue, 1, Role::WindsUp},
    ApiFunction{"clSetCommandQueueProperty", set_queue_property, 4},
    ApiFunction{"clGetCommandQueueInfo", get_queue_info, 5},
    ApiFunction{"clFlush", flush_queue, 1, Role::WindsUp},
    ApiFunction{"clFinish", finish_queue, 1, Role::WindsUp},
    ApiFunction{"clEnqueueMarkerWithWaitList", enqueue_marker_with_list, 4, Role::Enqueues},
    ApiFunction{"clEnqueueBarrierWithWaitList", enqueue_barrier_with_list, 4, Role::Enqueues},
    ApiFunction{"clEnqueueMarker", enqueue_marker, 2, Role::Enqueues},
    ApiFunction{"clEnqueueBarrier", enqueue_barrier, 1, Role::Enqueues},
    ApiFunction{"clEnqueueWaitForEvents", enqueue_wait_for_events, 3, Role::Enqueues},
};

}  // namespace

std::span<const ApiFunction> queue_functions() { return kQueueFunctions; }

}  // namespace clverify::models::opencl
