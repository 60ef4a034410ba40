// A command runs inside the call that enqueues it, unless a user event holds it back. It is then stamped with its place
// in happens-before, and its footprints are checked against those of all commands that the host has not waited for.
#include "models/opencl/commands.h"

#include <utility>

namespace clverify::models::opencl {

using semantics::Footprint;
using semantics::Value;

namespace {

template <class Visit>
void for_each_access(const Actor& actor, const std::vector<Footprint>& footprints, Visit visit) {
  for (const Footprint& footprint : footprints) {
    for (const bool writes : {false, true}) {
      const auto& sure = writes ? footprint.sure_write : footprint.sure_read;
      const auto& possible = writes ? footprint.may_write : footprint.may_read;
      const Actor toucher = actor.at(writes ? footprint.first_write : footprint.first_read);
      for (const semantics::ByteRange range : sure) visit(RangeAccess{toucher, footprint.object, range, writes});
      if (possible == sure) continue;
      for (const semantics::ByteRange range : possible)
        visit(RangeAccess{toucher, footprint.object, range, writes, false});
    }
  }
}

void tell(Call& call, Diagnostic fault, bool is_sure) {
  if (is_sure) {
    call.report(std::move(fault));
  } else {
    call.suspect(fault);
  }
}

// One race is enough for each command.
void check_races(State& state, Call& call, const Actor& actor, const Effects& effects, Clock& clock) {
  const Stamp stamp = state.timeline.advance(clock);
  std::optional<Conflict> race;
  const auto check_and_add = [&](const RangeAccess& access) {
    if (!race || !race->is_sure()) {
      const std::optional<Conflict> conflict = state.pending.find_conflict(state.timeline, clock, access);
      if (conflict && (!race || conflict->is_sure())) race = conflict;
    }
    state.pending.add(stamp, access);
  };
  for_each_access(actor, effects.device, [&](const RangeAccess& access) {
    check_and_add(access);
    // The device may also work on the host's memory itself.
    if (const std::optional<RangeAccess> on_host = state.shared.in_backing(access)) check_and_add(*on_host);
  });
  for_each_access(actor, effects.host, check_and_add);
  if (race) tell(call, race->describe(call.memory()), race->is_sure());
}

void check_ownership(State& state, Call& call, const Command& command, const Effects& effects) {
  SharedMemory& shared = state.shared;
  std::optional<Fault> fault;
  const auto note = [&](std::optional<Fault> next) {
    if (next && (!fault || (next->is_sure && !fault->is_sure))) fault = std::move(next);
  };
  for_each_access(command.actor, effects.device, [&](const RangeAccess& access) {
    if (command.purpose != Command::Purpose::Mapping) {
      if (auto mapped = shared.check_unmapped(call.memory(), access)) note(Fault{std::move(*mapped), access.is_sure});
    }
    if (command.purpose != Command::Purpose::Work) {
      shared.on_refresh(access);
    } else if (access.writes) {
      shared.on_device_write(access);
    } else {
      note(shared.check_device_read(call.memory(), access));
    }
  });
  if (command.purpose == Command::Purpose::Work) {
    for_each_access(command.actor, effects.host, [&](const RangeAccess& access) {
      if (access.writes) {
        shared.on_host_write(access);
      } else {
        note(shared.check_host_read(call.memory(), access));
      }
    });
  }
  if (fault) tell(call, *fault, fault->is_sure);
}

void check_lost_writes(State& state, Call& call, const Command& command, Effects effects) {
  bool has_only_these_results = command.purpose != Command::Purpose::Mapping;
  for (Footprint& footprint : effects.host) {
    has_only_these_results &= footprint.may_write.empty();
    effects.device.push_back(std::move(footprint));
  }
  for (const Footprint& footprint : effects.device) {
    const auto svm = state.shared.svm.find(footprint.object);
    has_only_these_results &= svm == state.shared.svm.end() || !svm->second.is_fine_grained;
    has_only_these_results &= !call.memory()[footprint.object].pipe;
  }
  state.lost_writes.on_command(call, command.actor, effects.device, has_only_these_results);
}

Order run_command(State& state, Call& call, CommandGraph::Node node) {
  const Command& command = node.command;
  Order order = std::move(node.after);
  order.clock.add(node.turn.clock);
  if (command.purpose == Command::Purpose::Reaction) {
    command.perform(state, call, order);
  } else if (!order.has_failed) {
    Effects effects = command.perform ? command.perform(state, call, order) : Effects();
    check_races(state, call, command.actor, effects, order.clock);
    check_ownership(state, call, command, effects);
    check_lost_writes(state, call, command, std::move(effects));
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
  waits_ = read_events(request, index, queue_.context, CL_INVALID_EVENT_WAIT_LIST);
}

Order Enqueue::submit(Command command) {
  State& state = request_.state;
  waits_.clock.add(state.known());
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
  return blocks ? wait_for(request_, std::move(done)) : kSuccess;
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

Order read_events(Request& request, size_t count_index, Handle context, cl_int error) {
  Order order;
  for (uint64_t i = 0; i < request.number(count_index); ++i) {
    const Event& event =
        request.object<Event>(request.element(request[count_index + 1], i, ir::Scalar::Pointer), error);
    if (context == 0) context = event.context;
    require(event.context == context, CL_INVALID_CONTEXT, "event {} of the list belongs to another context", i);
    order.add(event.order);
  }
  return order;
}

Order schedule(State& state, Call& call, CommandGraph::Node node) {
  if (state.graph.settle(node.after) && state.graph.settle(node.turn)) return run_command(state, call, std::move(node));
  return {{}, {state.graph.hold(std::move(node))}};
}

void run_released_commands(State& state, Call& call) {
  NodeId next = 0;
  while (auto ready = state.graph.next_ready(next)) {
    state.graph.complete(ready->first, run_command(state, call, std::move(ready->second)));
    next = ready->first + 1;
  }
}

Value wait_for(Request& request, Order order) {
  State& state = request.state;
  if (!state.running_callbacks.empty() && !state.running_callbacks.back().may_block) {
    throw Rejection{CL_INVALID_OPERATION, "a callback must not make a blocking call", {}, true};
  }
  if (!state.graph.settle(order)) {
    Diagnostic diagnostic{Kind::Deadlock,
                          fmt::format("`{}` never returns: it waits for a user event that only the host can complete",
                                      request.function.name)};
    diagnostic.labels.push_back({request.call.range().place(), "the host waits here"});
    state.graph.explain(order, diagnostic);
    request.call.report(std::move(diagnostic));
    request.call.end_program();
  }
  learn(state, order.clock);
  return order.has_failed ? Value::of(static_cast<uint32_t>(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)) : kSuccess;
}

void learn(State& state, const Clock& clock) {
  if (!state.running_callbacks.empty()) {
    state.running_callbacks.back().clock.add(clock);
    return;
  }
  state.timeline.retire(clock);
  state.pending.drop_retired(state.timeline);
  std::erase_if(state.callback_writes,
                [&](const auto& entry) { return state.timeline.is_retired(entry.second.clock); });
}

bool is_known_complete(const State& state, Order order) {
  return state.graph.settle(order) && state.timeline.precedes(order.clock, state.known());
}

void start_callback(State& state, Call& call, const Order& after, Value function, std::vector<Value> arguments) {
  state.driver->assume("a callback runs as soon as it may, and does not race with the host's own thread");
  state.due_callbacks.push_back({after.clock, false});
  call.call_back(function, std::move(arguments));
}

void schedule_destructors(Request& request, Order idle, Handle handle, const std::vector<Callback>& destructors) {
  if (destructors.empty()) return;
  const auto call_them = [=](State& state, Call& call, const Order& after) {
    for (auto destructor = destructors.rbegin(); destructor != destructors.rend(); ++destructor) {
      start_callback(state, call, after, destructor->function, {Value::of(handle), destructor->data});
    }
    return Effects();
  };
  schedule(request.state, request.call, {{request.actor(), call_them, Command::Purpose::Reaction}, std::move(idle)});
}

}  // namespace clverify::models::opencl
