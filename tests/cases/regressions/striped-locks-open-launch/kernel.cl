kernel void tally(volatile global int *locks, volatile global int *bins, global const uint *keys) {
  if (get_local_id(0) != 0) return;
  const uint bin = keys[get_group_id(0)] % 16;
  while (atomic_xchg(&locks[STRIPE % 4], 1)) {}
  mem_fence(CLK_GLOBAL_MEM_FENCE);
  bins[bin]++;
  mem_fence(CLK_GLOBAL_MEM_FENCE);
  atomic_xchg(&locks[STRIPE % 4], 0);
}
