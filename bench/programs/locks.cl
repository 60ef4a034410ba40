void lock(volatile global int *word) {
  while (atomic_cmpxchg(word, 0, 1) != 0) {}
  mem_fence(CLK_GLOBAL_MEM_FENCE);
}

void unlock(volatile global int *word) {
  mem_fence(CLK_GLOBAL_MEM_FENCE);
  atomic_xchg(word, 0);
}

kernel void mutex(volatile global int *locks, volatile global int *total) {
  __requires(locks[0] == 0);
  if (get_local_id(0) != 0) return;
  lock(locks);
  *total += get_group_id(0);
  unlock(locks);
}

kernel void inversion(volatile global int *locks, volatile global int *total) {
  __requires(locks[0] == 0 && locks[1] == 0);
  if (get_local_id(0) != 0) return;
  const size_t first = get_group_id(0) % 2;
  lock(locks + first);
  lock(locks + 1 - first);
  *total += get_group_id(0);
  unlock(locks + 1 - first);
  unlock(locks + first);
}
