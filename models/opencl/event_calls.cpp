// Events: waiting, polling, user events, callbacks and profiling.
#include <algorithm>

#include "models/opencl/commands.h"

namespace clverify::models::opencl {

using semantics::Value;

namespace {

constexpr cl_int kTerminated = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;

Value wait_for_events(Request& request) {
  require(request.number(0) > 0 && request.has(1), CL_INVALID_VALUE, "the list of events is empty");
  EventList events = read_events(request, 0, 0, CL_INVALID_EVENT);
  for (const Handle queue : events.queues) flush(request.state.at<Queue>(queue));
  return wait_for(request, std::move(events.order));
}

Value create_user_event(Request& request) {
  auto& event = request.create<Event>(request.get<ContextObject>(0).handle);
  event.order.held = {request.state.graph.hold({.command = {request.actor()}, .is_user_event = true})};
  return Value::of(event.handle);
}

Value set_user_event_status(Request& request) {
  auto& event = request.get<Event>(0);
  const auto status = static_cast<cl_int>(request.number(1));
  require(event.type == CL_COMMAND_USER, CL_INVALID_EVENT, "the event is not a user event");
  require(status <= CL_COMPLETE, CL_INVALID_VALUE, "the status {} is neither CL_COMPLETE nor negative", status);
  require(event.user_status == CL_SUBMITTED, CL_INVALID_OPERATION, "the status of the event has been set before");
  event.user_status = status;
  Order outcome = request.state.known();
  outcome.has_failed = status != CL_COMPLETE;
  request.state.graph.complete(event.order.held.front(), std::move(outcome));
  run_released_commands(request.state, request.call);
  return kSuccess;
}

cl_int execution_status(Request& request, Event& event) {
  State& state = request.state;
  const bool is_user_event = event.type == CL_COMMAND_USER;
  if (!state.graph.settle(event.order)) {
    state.polls.note_held(event.polls);
    return is_user_event ? CL_SUBMITTED : CL_QUEUED;
  }
  if (!poll_status(state, request.call, event.polls, event.order)) {
    return is_user_event ? CL_SUBMITTED : std::max(CL_QUEUED + 1 - static_cast<cl_int>(event.polls.count), CL_RUNNING);
  }
  if (is_user_event) return event.user_status;
  return event.order.has_failed ? kTerminated : CL_COMPLETE;
}

Value get_event_info(Request& request) {
  auto& event = request.get<Event>(0);
  switch (request.number(1)) {
    case CL_EVENT_COMMAND_QUEUE:
      return request.answer(request.borrow<Queue>(event.queue));
    case CL_EVENT_CONTEXT:
      return request.answer(request.borrow<ContextObject>(event.context));
    case CL_EVENT_COMMAND_TYPE:
      return request.answer(Answer::uint(event.type));
    case CL_EVENT_REFERENCE_COUNT:
      return request.answer(Answer::uint(event.references));
    case CL_EVENT_COMMAND_EXECUTION_STATUS:
      return request.answer(Answer::uint(static_cast<uint32_t>(execution_status(request, event))));
    default:
      request.reject_query();
  }
}

Value set_event_callback(Request& request) {
  const auto& event = request.get<Event>(0);
  const auto awaited = static_cast<cl_int>(request.number(1));
  require(request.has(2), CL_INVALID_VALUE, "the callback is null");
  require(awaited == CL_COMPLETE || awaited == CL_RUNNING || awaited == CL_SUBMITTED, CL_INVALID_VALUE,
          "{} is not a status to be called at", awaited);
  const auto notify = [awaited, handle = event.handle, known = request.state.known(),
                       callback = Callback{request[2], request[3]}](State& state, Call& call, const Order& after) {
    auto& notified = state.at<Event>(handle);
    notified.is_borrowed = true;
    const cl_int failure = notified.type == CL_COMMAND_USER ? notified.user_status : kTerminated;
    const Value status = Value::of(static_cast<uint32_t>(after.has_failed ? failure : awaited));
    state.callbacks.start(state, call, {CallbackThread::Purpose::Event, handle, awaited == CL_COMPLETE ? after : known},
                          callback.function, {Value::of(handle), status, callback.data});
    return Effects();
  };
  Order after = event.order;
  after.add(request.state.known());
  schedule(request.state, request.call, {{request.actor(), notify, Command::Purpose::Reaction}, std::move(after)});
  return kSuccess;
}

Value get_profiling_info(Request& request) {
  auto& event = request.get<Event>(0);
  require(event.type != CL_COMMAND_USER, CL_PROFILING_INFO_NOT_AVAILABLE, "a user event has no times");
  require((request.state.at<Queue>(event.queue).flags & CL_QUEUE_PROFILING_ENABLE) != 0,
          CL_PROFILING_INFO_NOT_AVAILABLE, "the queue was created without CL_QUEUE_PROFILING_ENABLE");
  require(is_known_complete(request.state, event.order), CL_PROFILING_INFO_NOT_AVAILABLE,
          "nothing has waited for the command, so it need not be complete");
  request.state.graph.settle(event.order);
  require(!event.order.has_failed, CL_PROFILING_INFO_NOT_AVAILABLE, "the command was terminated");
  const uint64_t moment = request.number(1) - CL_PROFILING_COMMAND_QUEUED;
  if (moment > CL_PROFILING_COMMAND_COMPLETE - CL_PROFILING_COMMAND_QUEUED) request.reject_query();

  // Each moment comes an arbitrary, positive time after the one before it.
  semantics::Context& context = request.call.context();
  while (event.times.size() <= moment) {
    const Value delay = request.call.timing(64, {1, uint64_t{1} << 60});
    event.times.push_back(event.times.empty() ? delay : context.binary(ir::Op::Add, 64, event.times.back(), delay));
  }
  return request.answer({ir::Scalar::I64, {event.times[moment]}});
}

constexpr std::array kEventFunctions{
    ApiFunction{"clWaitForEvents", wait_for_events, 2, Role::WindsUp},
    ApiFunction{"clCreateUserEvent", create_user_event, 2, Role::Prepares, ApiFunction::Result::Object},
    ApiFunction{"clSetUserEventStatus", set_user_event_status, 2},
    ApiFunction{"clGetEventInfo", get_event_info, 5},
    ApiFunction{"clSetEventCallback", set_event_callback, 4},
    ApiFunction{"clGetEventProfilingInfo", get_profiling_info, 5},
    ApiFunction{"clRetainEvent", retain<Event>, 1},
    ApiFunction{"clReleaseEvent", release<Event>, 1, Role::WindsUp},
};

}  // namespace

std::span<const ApiFunction> event_functions() { return kEventFunctions; }

}  // namespace clverify::models::opencl
