kernel void relay(volatile global atomic_int *lock, global int *sums) {
  if (atomic_exchange_explicit(lock, 1, memory_order_relaxed, memory_scope_device)) return;
  atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_acq_rel, memory_scope_device);
  sums[get_group_id(0)] += 1;
  atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_release, SCOPE);
  atomic_store_explicit(lock, 0, memory_order_relaxed, memory_scope_device);
}
