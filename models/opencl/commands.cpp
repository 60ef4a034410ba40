// A command runs inside the call that enqueues it, unless a user event holds it back. It is then stamped with its place
// in happens-before, and its footprints are checked against those of all commands that the host has not waited for.
#include "models/opencl/commands.h"

#include <utility>

#include "models/opencl/command_checks.h"

namespace clverify::models::opencl {

using semantics::Value;

namespace {

Order run_command(State& state, Call& call, CommandGraph::Node node) {
  const Command& command = node.command;
  Order order = std::move(node.after);
  order.clock.add(node.turn.clock);
  if (command.purpose == Command::Purpose::Reaction) {
    command.perform(state, call, order);
  } else if (!order.has_failed) {
    Effects effects = command.perform ? command.perform(state, call, order) : Effects();
    if (effects.callback) order.clock.add(*effects.callback);
    check_command(state, call, command, std::move(effects), order.clock);
  }
  return order;
}

size_t wait_list_index(const ApiFunction& function) {
  return function.arity - (function.result == ApiFunction::Result::Object ? 4U : 3U);
}

}  // namespace

Enqueue::Enqueue(Request& request, cl_command_type type, std::optional<Order> waits, Value event)
    : request_(request),
      queue_(request.get<Queue>(0)),
      type_(type),
      waits_(waits.value_or(Order())),
      has_wait_list_(waits),
      event_(event) {}

Enqueue::Enqueue(Request& request, cl_command_type type)
    : Enqueue(request, type, std::nullopt, request[wait_list_index(request.function) + 2]) {
  const size_t index = wait_list_index(request.function);
  has_wait_list_ = request.has(index + 1);
  require((request.number(index) != 0) == has_wait_list_, CL_INVALID_EVENT_WAIT_LIST,
          "the number of events to wait for is {}, but their list is {}", request.number(index),
          has_wait_list_ ? "given" : "null");
  waits_ = read_events(request, index, queue_.context, CL_INVALID_EVENT_WAIT_LIST).order;
}

Order Enqueue::submit(Command command) {
  State& state = request_.state;
  ++state.enqueued_commands;
  waits_.add(state.known());
  for (const Submission& earlier : queue_.barrier.submissions) waits_.add(earlier);
  waits_.add(Submission{queue_.handle, ++queue_.enqueued, request_.call.range()});
  Order done = schedule(state, request_.call, {std::move(command), std::move(waits_), queue_.barrier});
  if ((queue_.flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0) {
    queue_.everything.add(done);
  } else {
    queue_.everything = queue_.barrier = done;
  }
  if (!event_.is_null()) {
    Event& event = request_.create<Event>(queue_.context);
    event.queue = queue_.handle;
    event.type = type_;
    event.order = done;
    request_.call.store(event_, ir::Scalar::Pointer, Value::of(event.handle));
  }
  return done;
}

Value Enqueue::submit(Command command, bool blocks) {
  Order done = submit(std::move(command));
  return blocks ? block_on(std::move(done)) : kSuccess;
}

Value Enqueue::block_on(Order done) {
  flush(queue_);
  return wait_for(request_, std::move(done));
}

Value Enqueue::submit_marker(bool is_barrier) {
  const Order barrier = queue_.barrier;
  if (!has_wait_list_) queue_.barrier = queue_.everything;
  const Order done = submit({request_.actor()});
  if (!has_wait_list_) queue_.everything = done;
  const bool is_in_order = (queue_.flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0;
  queue_.barrier = is_barrier || is_in_order ? done : barrier;
  return kSuccess;
}

EventList read_events(Request& request, size_t count_index, Handle context, cl_int error) {
  EventList list;
  for (uint64_t i = 0; i < request.number(count_index); ++i) {
    const Event& event =
        request.object<Event>(request.element(request[count_index + 1], i, ir::Scalar::Pointer), error);
    if (context == 0) context = event.context;
    require(event.context == context, CL_INVALID_CONTEXT, "event {} of the list belongs to another context", i);
    list.order.add(event.order);
    if (event.queue != 0) list.queues.push_back(event.queue);
  }
  return list;
}

Order schedule(State& state, Call& call, CommandGraph::Node node) {
  ++state.changes;
  if (state.graph.settle(node.after) && state.graph.settle(node.turn)) return run_command(state, call, std::move(node));
  Order held{.submissions = node.after.submissions};
  held.held = {state.graph.hold(std::move(node))};
  return held;
}

void run_released_commands(State& state, Call& call) {
  ++state.changes;
  NodeId next = 0;
  while (auto ready = state.graph.next_ready(next)) {
    state.graph.complete(ready->first, run_command(state, call, std::move(ready->second)));
    next = ready->first + 1;
  }
}

Value wait_for(Request& request, Order order) {
  State& state = request.state;
  request.reject_in_callback("make a blocking call");
  if (!state.graph.settle(order)) {
    Diagnostic diagnostic{Kind::Deadlock,
                          fmt::format("`{}` never returns: it waits for a user event that only the host can complete",
                                      request.function.name)};
    diagnostic.labels.push_back({request.call.range().place(), "the host waits here"});
    state.graph.explain(order, diagnostic);
    request.call.report(std::move(diagnostic));
    request.call.end_program();
  }
  warn_if_unflushed(state, request.call, order);
  learn(state, order);
  return order.has_failed ? Value::of(static_cast<uint32_t>(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)) : kSuccess;
}

void warn_if_unflushed(State& state, Call& call, const Order& order) {
  for (const Submission& submission : order.submissions) {
    auto& queue = state.at<Queue>(submission.queue);
    if (submission.number <= queue.flushed || std::exchange(queue.was_missing_flush, true)) continue;
    call.report({Kind::ProgressAssumption,
                 "the host waits for a command whose queue is not flushed, so a driver need never start it",
                 {{call.range().place(), "the host waits here"}, {submission.site.place(), "it is enqueued here"}},
                 {{"help", "call `clFlush` on the command's queue before this"}}});
  }
}

void learn(State& state, const Order& order) {
  ++state.changes;
  if (CallbackThread* thread = state.callbacks.running()) {
    thread->known.clock.add(order.clock);
    return;
  }
  state.timeline.retire(order.clock);
  state.pending.drop_retired(state.timeline);
  state.callbacks.drop_known_signals(state.timeline);
}

bool is_known_complete(const State& state, Order order) {
  Clock known = state.known().clock;
  known.add(state.pending.polled);
  return state.graph.settle(order) && state.timeline.precedes(order.clock, known);
}

bool poll_status(State& state, Call& call, PollHistory& history, const Order& order) {
  if (is_known_complete(state, order)) return true;
  if (!state.polls.finds_complete(state, call, history, order)) return false;
  if (state.callbacks.running() == nullptr && state.pending.may_write_on_device(state.timeline, order.clock)) {
    state.pending.polled.add(order.clock);
  } else {
    learn(state, order);
  }
  return true;
}

void schedule_destructors(Request& request, Order idle, Handle handle, const std::vector<Callback>& destructors) {
  if (destructors.empty()) return;
  idle.add(request.state.known());
  const auto call_them = [=](State& state, Call& call, const Order& after) {
    auto purpose = CallbackThread::Purpose::Destructor;
    for (auto destructor = destructors.rbegin(); destructor != destructors.rend(); ++destructor) {
      state.callbacks.start(state, call, {purpose, handle, after}, destructor->function,
                            {Value::of(handle), destructor->data});
      purpose = CallbackThread::Purpose::NextDestructor;
    }
    return Effects();
  };
  schedule(request.state, request.call, {{request.actor(), call_them, Command::Purpose::Reaction}, std::move(idle)});
}

}  // namespace clverify::models::opencl
