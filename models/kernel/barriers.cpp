// Barriers and fences.
#include "models/kernel/families.h"
#include "models/kernel/memory_model.h"

namespace clverify::models::builtins {
namespace {

SyncBody emitting(const Invocation& call, ir::Op op) {
  return [&call, op](ir::Sync sync) {
    call.emit({.op = op, .sync = sync});
    return Lanes{};
  };
}

// A scope that is narrower than those who meet orders global memory only within that scope. It has no say in what a
// work-group's barrier does for local memory.
void emit_barrier(const Invocation& call, ir::Sync sync) {
  if (sync.scope >= sync.participants) {
    call.emit({.op = ir::Op::Barrier, .sync = sync});
    return;
  }
  ir::Sync whole = sync;
  whole.scope = sync.participants;
  whole.fences_local = sync.fences_local && sync.participants == ir::Scope::WorkGroup;
  whole.fences_global = whole.fences_images = false;
  emit_barrier(call, whole);
  sync.participants = sync.scope;
  if (sync.scope == ir::Scope::SubGroup && (sync.fences_global || sync.fences_images)) emit_barrier(call, sync);
}

template <ir::Scope participants, size_t most_arguments>
ir::Typed barrier(const Invocation& call) {
  call.expect_count(1, most_arguments);
  const ir::Sync sync{.order = ir::Order::AcquireRelease, .scope = participants, .participants = participants};
  const SyncBody meet = [&](ir::Sync scoped) {
    emit_barrier(call, scoped);
    return Lanes{};
  };
  with_fence_flags(call, 0, sync, [&](ir::Sync flagged) { return with_scope(call, 1, flagged, meet); });
  return call.nothing();
}

template <ir::Order order>
ir::Typed legacy_fence(const Invocation& call) {
  call.expect_count(1);
  with_fence_flags(call, 0, {.order = order, .scope = ir::Scope::WorkGroup, .is_legacy = true},
                   emitting(call, ir::Op::Fence));
  return call.nothing();
}

ir::Typed work_item_fence(const Invocation& call) {
  call.expect_count(3);
  with_fence_flags(call, 0, {}, [&](ir::Sync flagged) {
    return with_order(call, 1, flagged,
                      [&](ir::Sync ordered) { return with_scope(call, 2, ordered, emitting(call, ir::Op::Fence)); });
  });
  return call.nothing();
}

constexpr auto kSynchronisations = name_table<Expander>({
    {"barrier", barrier<ir::Scope::WorkGroup, 1>},
    {"work_group_barrier", barrier<ir::Scope::WorkGroup, 2>},
    {"sub_group_barrier", barrier<ir::Scope::SubGroup, 2>},
    {"mem_fence", legacy_fence<ir::Order::AcquireRelease>},
    {"read_mem_fence", legacy_fence<ir::Order::Acquire>},
    {"write_mem_fence", legacy_fence<ir::Order::Release>},
    {"atomic_work_item_fence", work_item_fence},
});

}  // namespace

std::optional<Expander> find_synchronisation(std::string_view name) { return look_up(kSynchronisations, name); }

}  // namespace clverify::models::builtins
