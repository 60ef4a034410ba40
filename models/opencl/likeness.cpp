// Whether the platform has come back to where it was, so that a host's loop can be closed by induction.
//
// Nothing may be in flight, unless it is untouched, since pending commands would have to be compared up to their order.
// Objects that were made inside the loop count only through the kernel arguments that hold them.
#include <algorithm>

#include "models/opencl/runtime.h"
#include "models/opencl/state.h"

namespace clverify::models::opencl {
namespace {

bool is_at_rest(const State& state) {
  const auto& queues = std::get<std::deque<Queue>>(state.objects);
  const bool orders_all = queues.size() == 1 && (queues[0].flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0;
  return (state.pending.is_empty() || (orders_all && state.pending.are_all_polled(state.timeline))) &&
         state.graph.is_empty() && state.callbacks.are_at_rest();
}

class Likeness {
 public:
  Likeness(const semantics::Memory& memory, const semantics::Memory& earlier_memory, bool ignores_scalars)
      : memory_(memory), earlier_memory_(earlier_memory), ignores_scalars_(ignores_scalars) {}

  template <class T>
  bool first_are_alike(const std::deque<T>& now, const std::deque<T>& earlier, size_t count) const {
    const auto end = now.begin() + static_cast<ptrdiff_t>(count);
    return std::equal(now.begin(), end, earlier.begin(), [&](const T& a, const T& b) {
      return a.references == b.references && (a.is_borrowed || !b.is_borrowed) && alike(a, b);
    });
  }

 private:
  static bool alike(const ContextObject& a, const ContextObject& b) {
    return a.destructors.size() == b.destructors.size();
  }
  static bool alike(const Queue& /*a*/, const Queue& /*b*/) { return true; }
  static bool alike(const Sampler& /*a*/, const Sampler& /*b*/) { return true; }
  static bool alike(const Event& a, const Event& b) { return a.user_status == b.user_status; }

  static bool alike(const MemoryObject& a, const MemoryObject& b) {
    return a.live_children == b.live_children && a.destructors.size() == b.destructors.size();
  }

  static bool alike(const Program& a, const Program& b) {
    return a.module == b.module && a.globals == b.globals && a.options == b.options && a.binary_type == b.binary_type &&
           a.live_kernels == b.live_kernels;
  }

  bool alike(const Kernel& a, const Kernel& b) const {
    return a.sub_group_size == b.sub_group_size && a.svm_objects == b.svm_objects &&
           std::equal(a.arguments.begin(), a.arguments.end(), b.arguments.begin(),
                      [&](const KernelArgument& x, const KernelArgument& y) { return alike(x, y); });
  }

  bool alike(const KernelArgument& a, const KernelArgument& b) const {
    if (a.lanes.size() != b.lanes.size() || a.handle != b.handle || a.unset != b.unset ||
        a.mistyped_as != b.mistyped_as) {
      return false;
    }
    if (a.is_scalar && (ignores_scalars_ || b.is_forgotten)) return true;
    const semantics::Object& now = memory_[a.storage];
    const semantics::Object& earlier = earlier_memory_[b.storage];
    return a.lanes == b.lanes && now.size == earlier.size && now.contents.hash() == earlier.contents.hash();
  }

  const semantics::Memory& memory_;
  const semantics::Memory& earlier_memory_;
  bool ignores_scalars_;
};

}  // namespace

bool Runtime::is_like(const semantics::Memory& memory, const Runtime& earlier, const semantics::Memory& earlier_memory,
                      const Runtime& base, bool ignores_scalars) const {
  const State& then = *earlier.state_;
  const Likeness likeness(memory, earlier_memory, ignores_scalars);
  const auto old_ones_are_alike = [&]<class T>(const std::deque<T>& now) {
    return likeness.first_are_alike(now, std::get<std::deque<T>>(then.objects), base.state_->all<T>().size());
  };
  return (state_->changes == then.changes || (is_at_rest(*state_) && is_at_rest(then))) &&
         state_->device_type == then.device_type && state_->failures.is_like(then.failures) &&
         state_->shared.is_like(then.shared) &&
         std::apply([&](const auto&... tables) { return (old_ones_are_alike(tables) && ...); }, state_->objects);
}

void Runtime::forget_changed_arguments(const Runtime& base, semantics::Context& context) {
  for (const Kernel& old : base.state_->all<Kernel>()) {
    auto& kernel = state_->at<Kernel>(old.handle);
    for (size_t i = 0; i < kernel.arguments.size(); ++i) {
      KernelArgument& argument = kernel.arguments[i];
      if (!argument.is_scalar || (argument.lanes == old.arguments[i].lanes && !old.arguments[i].is_forgotten)) continue;
      const ir::Variable& parameter = *kernel.function->parameters[i].variable;
      for (semantics::Value& lane : argument.lanes)
        lane = context.approximation(parameter.name, ir::width_of(parameter.type->scalar));
      argument.is_forgotten = true;
    }
  }
}

}  // namespace clverify::models::opencl
