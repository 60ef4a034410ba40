// All that the platform holds on one path of a host.
#pragma once

#include <deque>
#include <map>
#include <memory>
#include <set>
#include <tuple>
#include <vector>

#include "models/opencl/device.h"
#include "models/opencl/driver.h"
#include "models/opencl/failures.h"
#include "models/opencl/lost_writes.h"
#include "models/opencl/objects.h"
#include "models/opencl/pending_accesses.h"
#include "models/opencl/shared_memory.h"

namespace clverify::models::opencl {

// A callback runs on a thread of the driver's, which knows of commands that the host has not waited for.
struct CallbackThread {
  Clock clock;
  bool may_block = true;
};

// What a callback wrote. A host that reads it learns what the callback knew.
struct CallbackWrites {
  Clock clock;
  RangeMap<bool> bytes;
};

struct State {
  Driver* driver = nullptr;
  std::shared_ptr<const Device> device;
  uint64_t device_type = CL_DEVICE_TYPE_GPU;  // as last asked for

  std::tuple<std::deque<ContextObject>, std::deque<Queue>, std::deque<MemoryObject>, std::deque<Sampler>,
             std::deque<Program>, std::deque<Kernel>, std::deque<Event>>
      objects;

  Timeline timeline;
  CommandGraph graph;
  PendingAccesses pending;
  SharedMemory shared;
  LostWrites lost_writes;
  Failures failures;

  std::deque<CallbackThread> due_callbacks;
  std::vector<CallbackThread> running_callbacks;
  std::map<semantics::ObjectId, CallbackWrites> callback_writes;

  // For each line that asks for an event's status: whether its first answer is CL_COMPLETE.
  std::map<std::pair<const SourceFile*, uint32_t>, semantics::Value> first_polls;
  std::set<std::pair<const SourceFile*, uint32_t>> polled_lines;

  template <class T>
  std::deque<T>& all() {
    return std::get<std::deque<T>>(objects);
  }

  template <class T>
  T& at(Handle handle) {
    return all<T>()[index_of(handle)];
  }

  // What the running thread knows to be complete, besides the retired commands.
  Clock known() const { return running_callbacks.empty() ? Clock() : running_callbacks.back().clock; }
};

}  // namespace clverify::models::opencl
