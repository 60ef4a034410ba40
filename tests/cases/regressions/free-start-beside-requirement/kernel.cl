kernel void count(global uint *words, global int *total) {
  __requires(STATED);
  global atomic_uint *lock = (global atomic_uint *)words;
  if (get_local_id(0) != 0) return;
  uint ticket = atomic_fetch_add_explicit(lock, 1, memory_order_relaxed, memory_scope_device);
  while (atomic_load_explicit(lock + 1, memory_order_acquire, memory_scope_device) != ticket) {}
  total[0]++;
  atomic_store_explicit(lock + 1, ticket + 1, memory_order_release, memory_scope_device);
}
