kernel void tally(volatile global int *lock, volatile global int *total) {
  if (get_local_id(0) != 0) return;
  const bool has_lock = atomic_xchg(lock, 1) == 0;
  mem_fence(CLK_GLOBAL_MEM_FENCE);
  if (has_lock) *total += 1;
  mem_fence(CLK_GLOBAL_MEM_FENCE);
  if (has_lock || ALWAYS) atomic_xchg(lock, 0);
}
