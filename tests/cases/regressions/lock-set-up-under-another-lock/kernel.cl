#define FENCE mem_fence(CLK_GLOBAL_MEM_FENCE)

kernel void again(volatile global int *outer, volatile global int *inner, volatile global int *sum) {
  if (get_local_id(0) != 0 || atomic_xchg(outer, 1)) return;
  FENCE;
  *inner = 0;
  const bool has_inner = atomic_xchg(inner, 1) == 0;
  FENCE;
  atomic_xchg(outer, 0);
  if (!has_inner) return;
  FENCE;
  *sum += 1;
  FENCE;
  if (atomic_xchg(outer, 1)) return;
  FENCE;
  atomic_xchg(inner, 0);
  FENCE;
  atomic_xchg(outer, 0);
}
