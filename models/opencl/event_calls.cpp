// Events: waiting, polling, user events, callbacks and profiling.
#include "models/opencl/commands.h"

namespace clverify::models::opencl {

using semantics::Value;

namespace {

constexpr cl_int kTerminated = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;

Value wait_for_events(Request& request) {
  require(request.number(0) > 0 && request.has(1), CL_INVALID_VALUE, "the list of events is empty");
  return wait_for(request, read_events(request, 0, 0, CL_INVALID_EVENT));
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
  request.state.graph.complete(event.order.held.front(), {request.state.known(), {}, status != CL_COMPLETE});
  run_released_commands(request.state, request.call);
  return kSuccess;
}

// A command that the host has not waited for may or may not be complete. Both answers are followed the first time
// that a line asks. Following both each time would double the paths with every command.
bool poll_finds_complete(Request& request, Event& event) {
  if (event.was_polled) return true;
  State& state = request.state;
  const std::pair line{request.call.range().file, request.call.range().line};
  bool is_complete = false;
  if (!state.polled_lines.contains(line)) {
    const auto [choice, is_new] = state.first_polls.try_emplace(line);
    if (is_new) choice->second = request.call.timing(1, {0, 1});
    is_complete = request.call.decide(choice->second, ir::Scalar::Bool).bits != 0;
    state.polled_lines.insert(line);
    state.driver->assume(
        "a polled command is complete by the second poll, and by the first only the first time that a line polls");
  }
  event.was_polled = true;
  return is_complete;
}

cl_int execution_status(Request& request, Event& event) {
  if (event.type == CL_COMMAND_USER) return event.user_status;
  if (!request.state.graph.settle(event.order)) return CL_QUEUED;
  if (!is_known_complete(request.state, event.order) && !poll_finds_complete(request, event)) return CL_RUNNING;
  learn(request.state, event.order.clock);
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
  const auto notify = [awaited, handle = event.handle, callback = Callback{request[2], request[3]}](
                          State& state, Call& call, const Order& after) {
    auto& notified = state.at<Event>(handle);
    notified.is_borrowed = true;
    const cl_int failure = notified.type == CL_COMMAND_USER ? notified.user_status : kTerminated;
    const Value status = Value::of(static_cast<uint32_t>(after.has_failed ? failure : awaited));
    start_callback(state, call, awaited == CL_COMPLETE ? after : Order(), callback.function,
                   {Value::of(handle), status, callback.data});
    return Effects();
  };
  Order after = event.order;
  after.clock.add(request.state.known());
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
