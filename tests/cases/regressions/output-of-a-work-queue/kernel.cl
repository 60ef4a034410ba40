kernel void gather(global uint *next, global uint *count, global int *out) {
  __requires(*next == 0 && *count == 0);
  while (atomic_inc(next) < ITEMS) out[atomic_add(count, STEP)] = get_global_id(0);
}
