#include "models/kernel/memory_model.h"

#include "models/kernel/builtins.h"

namespace clverify::models::builtins {
namespace {

template <class Meaning>
struct Enumerator {
  std::string_view name;
  Meaning meaning;
};

// The last of each list also stands for invalid values, so it is the one that orders least.
constexpr Enumerator<ir::Order> kOrders[] = {{"memory_order_seq_cst", ir::Order::SequentiallyConsistent},
                                             {"memory_order_acq_rel", ir::Order::AcquireRelease},
                                             {"memory_order_release", ir::Order::Release},
                                             {"memory_order_acquire", ir::Order::Acquire},
                                             {"memory_order_relaxed", ir::Order::Relaxed}};

constexpr Enumerator<ir::Scope> kScopes[] = {{"memory_scope_all_svm_devices", ir::Scope::Device},
                                             {"memory_scope_device", ir::Scope::Device},
                                             {"memory_scope_work_group", ir::Scope::WorkGroup},
                                             {"memory_scope_sub_group", ir::Scope::SubGroup},
                                             {"memory_scope_work_item", ir::Scope::WorkItem}};

template <class Meaning>
Lanes with_enumerator(const Invocation& call, size_t index, std::span<const Enumerator<Meaning>> enumerators,
                      ir::Sync sync, Meaning ir::Sync::*part, const SyncBody& body) {
  if (index >= call.count()) return body(sync);
  const auto first = [&] {
    sync.*part = enumerators[0].meaning;
    return body(sync);
  };
  if (enumerators.size() == 1) return first();
  return choose(equal(call.int_at(index), kernel_enumerator(enumerators[0].name).value()), first,
                [&] { return with_enumerator(call, index, enumerators.subspan(1), sync, part, body); });
}

}  // namespace

Lanes with_order(const Invocation& call, size_t index, ir::Sync sync, const SyncBody& body) {
  return with_enumerator<ir::Order>(call, index, kOrders, sync, &ir::Sync::order, body);
}

Lanes with_failure_order(const Invocation& call, size_t index, ir::Sync sync, const SyncBody& body) {
  return with_enumerator<ir::Order>(call, index, kOrders, sync, &ir::Sync::failure_order, body);
}

Lanes with_scope(const Invocation& call, size_t index, ir::Sync sync, const SyncBody& body) {
  return with_enumerator<ir::Scope>(call, index, kScopes, sync, &ir::Sync::scope, body);
}

Lanes with_fence_flags(const Invocation& call, size_t index, ir::Sync sync, const SyncBody& body) {
  constexpr int64_t kCombinations[] = {1, 2, 3, 4, 5, 6, 7, 0};
  return dispatch(call.uint_at(index) & 7, kCombinations, [&](int64_t flags) {
    sync.fences_local = (flags & 1) != 0;
    sync.fences_global = (flags & 2) != 0;
    sync.fences_images = (flags & 4) != 0;
    return body(sync);
  });
}

}  // namespace clverify::models::builtins
