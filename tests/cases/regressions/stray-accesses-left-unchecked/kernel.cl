kernel void lock(volatile global int *words, volatile global int *out) {
  if (atomic_xchg(words + 1, 1)) return;
  mem_fence(CLK_GLOBAL_MEM_FENCE);
  *out += 1;
  mem_fence(CLK_GLOBAL_MEM_FENCE);
  atomic_xchg(words + 1, 0);
}

kernel void ticket(volatile global uint *words, global int *out) { out[atomic_inc(words + 1)] = get_global_id(0); }

kernel void straddle(global int *words, global int *out, int n) {
  char bytes[6] = {0};
  *(int *)(bytes + 4 * n) = get_global_id(0);
  out[bytes[4]] = get_global_id(0);
}
