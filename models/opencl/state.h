// All that the platform holds on one path of a host.
#pragma once

#include <deque>
#include <memory>
#include <tuple>

#include "models/opencl/callbacks.h"
#include "models/opencl/device.h"
#include "models/opencl/driver.h"
#include "models/opencl/failures.h"
#include "models/opencl/lost_writes.h"
#include "models/opencl/objects.h"
#include "models/opencl/pending_accesses.h"
#include "models/opencl/shared_memory.h"

namespace clverify::models::opencl {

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

  Callbacks callbacks;
  Polls polls;
  uint64_t enqueued_commands = 0;
  uint64_t changes = 0;  // to what is in flight, or to what is known of it

  template <class T>
  std::deque<T>& all() {
    return std::get<std::deque<T>>(objects);
  }

  template <class T>
  T& at(Handle handle) {
    return all<T>()[index_of(handle)];
  }

  // What the running thread knows to be complete, besides the retired commands.
  Order known() const { return callbacks.running() != nullptr ? callbacks.running()->known : Order(); }
};

}  // namespace clverify::models::opencl
