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

  Order submit(Command command);

  // These return the call's error code.
  semantics::Value submit(Command command, bool blocks);
  semantics::Value submit_marker(bool is_barrier);

 private:
  Request& request_;
  Queue& queue_;
  cl_command_type type_;
  Order waits_;
  bool has_wait_list_ = false;
  semantics::Value event_;
};

// The events of a list, which must all belong to one context: `context`, unless that is 0.
Order read_events(Request& request, size_t count_index, Handle context, cl_int error);

// Runs a command now, or holds it until all that it follows has run. Returns what stands for its completion.
Order schedule(State& state, Call& call, CommandGraph::Node node);

// Runs what a user event has held back, once that has its status.
void run_released_commands(State& state, Call& call);

// Blocks the host, which may be a deadlock. Returns the call's error code.
semantics::Value wait_for(Request& request, Order order);

// From now on the running thread knows that these commands are complete.
void learn(State& state, const Clock& clock);
bool is_known_complete(const State& state, Order order);

// Has the host's function called on a thread of the driver's, which knows of the commands in `after`.
void start_callback(State& state, Call& call, const Order& after, semantics::Value function,
                    std::vector<semantics::Value> arguments);

// Calls them, the last first, once the commands that use the object are complete.
void schedule_destructors(Request& request, Order idle, Handle handle, const std::vector<Callback>& destructors);

}  // namespace clverify::models::opencl
