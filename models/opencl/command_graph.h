// Commands, and the graph of those that a user event holds back.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "models/host/call.h"
#include "models/opencl/actor.h"
#include "models/opencl/api.h"
#include "models/opencl/timeline.h"

namespace clverify::models::opencl {

struct State;

using NodeId = uint32_t;

// The `number`th command of a queue. It need not start until the queue is flushed.
struct Submission {
  Handle queue = 0;
  uint64_t number = 0;
  SourceRange site;
};

// A set of commands to wait for: those that have run, and those that are still held back.
struct Order {
  Clock clock;
  boost::container::small_vector<NodeId, 1> held;
  bool has_failed = false;                                    // a user event among them was given an error status
  boost::container::small_vector<Submission, 1> submissions;  // the last of each queue

  void add(const Order& other);
  void add(const Submission& submission);
};

// What a command has touched.
struct Effects {
  std::vector<semantics::Footprint> device;
  std::vector<semantics::Footprint> host;
  std::optional<Stamp> callback;  // that runs as a part of it
};

struct Command {
  enum class Purpose : uint8_t {
    Work,
    Refresh,   // a transfer between a CL_MEM_USE_HOST_PTR buffer and its own host memory
    Mapping,   // it hands memory over, and computes no result: a map, an unmap or a migration
    Reaction,  // a callback or a destructor: it is in no queue, and also follows a failure
  };

  Actor actor;
  std::function<Effects(State& state, Call& call, const Order& after)> perform;  // empty for a marker
  Purpose purpose = Purpose::Work;
};

class CommandGraph {
 public:
  struct Node {
    Command command;
    Order after;
    Order turn;  // its place in its queue, along which failure does not spread
    bool is_user_event = false;
  };

  bool is_empty() const { return held_.empty(); }
  NodeId hold(Node node);
  void complete(NodeId id, Order outcome);

  // Replaces the held commands that have since run by their clocks. Tells whether none is left.
  bool settle(Order& order) const;

  // The first command from `first` on that nothing holds back any more. The caller runs it, then completes it.
  std::optional<std::pair<NodeId, Node>> next_ready(NodeId first);

  // The commands that are held back, without the user events.
  Order held_commands() const;

  // Adds the user events that hold `order` back, and the commands that wait for those directly.
  void explain(const Order& order, Diagnostic& diagnostic) const;

 private:
  NodeId next_id_ = 0;
  std::map<NodeId, Node> held_;  // each waits only for lower ids
  std::map<NodeId, Order> outcomes_;
};

}  // namespace clverify::models::opencl
