kernel void serve(volatile global int *lock, volatile global int *total) {
  __requires(*lock == 0);
  while (get_local_id(0) == 0) {
    while (atomic_xchg(lock, 1) != 0) {}
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    total[0]++;
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    atomic_xchg(lock, RELEASED);
  }
}
