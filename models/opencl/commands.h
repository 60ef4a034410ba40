// Enqueuing commands, running them, and waiting for them.
#pragma once

#include "models/opencl/request.h"

namespace clverify::models::opencl {

// The part that all `clEnqueue...` calls share: the queue, the wait list and the event.
class Enqueue {
 public:
  // The queue is the first argument. The length of the wait list, the list and the event come before any error code.
  Enqueue(Request& request, cl_command_type type);

  // For the calls of OpenCL 1.0 that lack some of those.
  Enqueue(Request& request, cl_command_type type, std::optional<Order> waits, semantics::Value event);

  const Queue& queue() const { return queue_; }

  // An argument that must belong to the queue's context.
  template <class T>
  T& get(semantics::Value handle) {
    T& object = request_.object<T>(handle);
    require(object.context == queue_.context, CL_INVALID_CONTEXT, "the {} and the queue belong to different contexts",
            T::kKind.noun);
    return object;
  }

  // The command also comes after these.
  void follow(const Order& order) { waits_.add(order); }

  Order submit(Command command);

  // These return the call's error code.
  semantics::Value submit(Command command, bool blocks);
  semantics::Value submit_marker(bool is_barrier);
  semantics::Value block_on(Order done);

 private:
  Request& request_;
  Queue& queue_;
  cl_command_type type_;
  Order waits_;
  bool has_wait_list_ = false;
  semantics::Value event_;
};

struct EventList {
  Order order;
  boost::container::small_vector<Handle, 2> queues;
};

// The events of a list, which must all belong to one context: `context`, unless that is 0.
EventList read_events(Request& request, size_t count_index, Handle context, cl_int error);

// Runs a command now, or holds it until all that it follows has run. Returns what stands for its completion.
Order schedule(State& state, Call& call, CommandGraph::Node node);

// Runs what a user event has held back, once that has its status.
void run_released_commands(State& state, Call& call);

// Blocks the host, which may be a deadlock. Returns the call's error code.
semantics::Value wait_for(Request& request, Order order);

inline void flush(Queue& queue) { queue.flushed = queue.enqueued; }

// Drivers start a command sooner or later without a flush, but the specification does not promise it.
void warn_if_unflushed(State& state, Call& call, const Order& order);

// From now on the running thread comes after these commands.
void learn(State& state, const Order& order);

// By a wait or by a poll.
bool is_known_complete(const State& state, Order order);

// Whether a status query finds it complete. Nothing may hold it back. It may start the call again.
bool poll_status(State& state, Call& call, PollHistory& history, const Order& order);

// Calls them, the last first, once the commands that use the object are complete.
void schedule_destructors(Request& request, Order idle, Handle handle, const std::vector<Callback>& destructors);

}  // namespace clverify::models::opencl
