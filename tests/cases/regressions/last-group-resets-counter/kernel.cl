kernel void total(volatile global uint *done, volatile global int *partial, global int *sum) {
  __requires(*done == 0);
  local int is_last;
  if (get_local_id(0) == 0) {
    partial[get_group_id(0)] = get_group_id(0);
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    is_last = atomic_inc(done) == get_num_groups(0) - LAST;
    mem_fence(CLK_GLOBAL_MEM_FENCE);
  }
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  if (!is_last) return;
  for (uint g = get_local_id(0); g < get_num_groups(0); g += get_local_size(0)) atomic_add(sum, partial[g]);
  if (get_local_id(0) == 0) atomic_xchg(done, 0);
}
