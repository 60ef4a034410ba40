kernel void last_round(global int *count, global int *out, int n) {
  local int x;
  const int lid = get_local_id(0);
  out[get_global_id(0)] = atomic_inc(count);
  if (lid == 0) x = 1;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (lid == 0) x = 0;
  for (int i = 0;; i++) {
    if (i == 100) {
      barrier(CLK_LOCAL_MEM_FENCE);
      if (n == 1) break;
    }
  }
  if (lid > 0) __assert(x == 1);
}
