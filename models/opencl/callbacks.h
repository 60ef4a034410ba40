// The host's functions that the driver calls, each on a thread of its own.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "models/opencl/pending_accesses.h"
#include "models/opencl/polls.h"

namespace clverify::models::opencl {

struct CallbackThread {
  enum class Purpose : uint8_t {
    Event,
    Destructor,
    NextDestructor,  // it comes after the thread before it
    Build,           // it may block
    Command,         // the command that it is a part of is complete only when it returns
  };

  Purpose purpose = Purpose::Event;
  Handle subject = 0;  // the object that it is told about, which lasts until it returns
  Order known;         // all that happens before what it does next
  Stamp start;
  std::optional<Stamp> stretch;  // of its accesses since it last let another thread know of them
  std::set<semantics::ObjectId> touched;
};

class Callbacks {
 public:
  // Has the function called once this call has returned. Returns what stands for its start.
  Stamp start(State& state, Call& call, CallbackThread thread, semantics::Value function,
              std::vector<semantics::Value> arguments);

  void on_entered();
  void on_returned(State& state, const semantics::Memory& memory);

  // Null while the host's own thread runs.
  CallbackThread* running() { return running_ ? &*running_ : nullptr; }
  const CallbackThread* running() const { return running_ ? &*running_ : nullptr; }

  bool are_at_rest() const { return !running_ && due_.empty() && signals_.empty(); }

  // These are for the running callback.
  void note_access(State& state, const semantics::Memory& memory, const RangeAccess& access);
  void end_stretch();

  // A `volatile` scalar that a callback has written is a flag, until the host knows of the write.
  bool is_flag(const semantics::Memory& memory, semantics::Value pointer) const;
  void store_flag(State& state, Call& call, semantics::Value pointer, ir::Scalar type, semantics::Value value);
  semantics::Value load_flag(State& state, Call& call, semantics::Value pointer, ir::Scalar type);
  void drop_known_signals(const Timeline& timeline);

 private:
  using Flag = std::pair<semantics::ObjectId, uint64_t>;

  // One write to a flag.
  struct Signal {
    semantics::Value before;
    semantics::Value after;
    Order order;
    PollHistory polls;
  };

  static Flag flag_at(const semantics::Memory& memory, semantics::Value pointer);
  void follow_signals(State& state, Flag flag);

  std::deque<CallbackThread> due_;
  std::optional<CallbackThread> running_;
  Clock last_returned_;
  std::map<Flag, std::deque<Signal>> signals_;
};

}  // namespace clverify::models::opencl
