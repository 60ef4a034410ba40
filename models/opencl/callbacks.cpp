// A callback runs as soon as it may, and its accesses stay pending like those of a command. So every later schedule
// gives the same result, unless some access is not ordered after them: that is a race. Waiting for the callback's event
// does not wait for the callback. The host comes after it only through what it enqueues, through a user event that it
// sets, or through a `volatile` flag. The host polls a flag as it polls an event: it may still see the old value.
#include "models/opencl/callbacks.h"

#include "models/opencl/commands.h"

namespace clverify::models::opencl {

using semantics::Value;

Stamp Callbacks::start(State& state, Call& call, CallbackThread thread, Value function, std::vector<Value> arguments) {
  thread.known.has_failed = false;
  thread.stretch = thread.start = state.timeline.branch_off(thread.known.clock);
  ++state.changes;
  call.call_back(function, std::move(arguments));
  return due_.emplace_back(std::move(thread)).start;
}

void Callbacks::on_entered() {
  CallbackThread& thread = running_.emplace(std::move(due_.front()));
  due_.pop_front();
  if (thread.purpose == CallbackThread::Purpose::NextDestructor) thread.known.clock.add(last_returned_);
}

void Callbacks::on_returned(State& state, const semantics::Memory& memory) {
  for (const semantics::ObjectId object : running()->touched) {
    if (!memory[object].is_live) state.pending.forget(object);
  }
  last_returned_ = running()->known.clock;
  running_.reset();
}

void Callbacks::note_access(State& state, const semantics::Memory& memory, const RangeAccess& access) {
  const semantics::Object& object = memory[access.object];
  if (object.is_recyclable || !object.is_writable) return;
  CallbackThread& thread = *running();
  const Stamp stretch = thread.stretch ? *thread.stretch : state.timeline.branch_off(thread.known.clock);
  thread.stretch = stretch;
  thread.touched.insert(access.object);
  state.pending.drop_covered(thread.known.clock, access);  // each callback of a series has chains of its own
  state.pending.add(stretch, access);
}

void Callbacks::end_stretch() {
  if (running_ && running_->purpose != CallbackThread::Purpose::Command) running_->stretch.reset();
}

Callbacks::Flag Callbacks::flag_at(const semantics::Memory& memory, Value pointer) {
  const semantics::Location location = memory.locate(pointer);
  return {location.object, location.offset};
}

bool Callbacks::is_flag(const semantics::Memory& memory, Value pointer) const {
  return signals_.contains(flag_at(memory, pointer));
}

void Callbacks::follow_signals(State& state, Flag flag) {
  const auto found = signals_.find(flag);
  if (found == signals_.end()) return;
  Order& known = running()->known;
  const Order& last = found->second.back().order;
  if (!state.timeline.precedes(last.clock, known.clock)) {
    state.driver->assume("callbacks that share a `volatile` variable run one by one, in the order of their commands");
  }
  known.add(last);
}

void Callbacks::store_flag(State& state, Call& call, Value pointer, ir::Scalar type, Value value) {
  const Flag flag = flag_at(call.memory(), pointer);
  follow_signals(state, flag);
  const Value before = call.memory().load(call.context(), pointer, type).value;
  call.store(pointer, type, value);
  signals_[flag].push_back({before, value, running()->known});
  end_stretch();
}

Value Callbacks::load_flag(State& state, Call& call, Value pointer, ir::Scalar type) {
  const Flag flag = flag_at(call.memory(), pointer);
  if (running_) {
    follow_signals(state, flag);
    return call.load(pointer, type);
  }
  Signal& signal = signals_.at(flag).front();
  const Signal seen = signal;  // a poll that succeeds may drop it
  if (!poll_status(state, call, signal.polls, seen.order)) return seen.before;
  learn(state, seen.order);
  return seen.after;
}

void Callbacks::drop_known_signals(const Timeline& timeline) {
  for (auto entry = signals_.begin(); entry != signals_.end();) {
    std::deque<Signal>& signals = entry->second;
    while (!signals.empty() && timeline.is_retired(signals.front().order.clock)) signals.pop_front();
    entry = signals.empty() ? signals_.erase(entry) : std::next(entry);
  }
}

}  // namespace clverify::models::opencl
