kernel void last_group(volatile global uint *count, volatile global int *parts, global int *out) {
  __requires(get_global_size(1) == 1 && get_global_size(2) == 1);
  if (get_local_id(0) != 0) return;
  parts[get_group_id(0)] = get_global_id(0);
  mem_fence(CLK_GLOBAL_MEM_FENCE);
  if (atomic_inc(count) != get_num_groups(0) - 1) return;
  mem_fence(CLK_GLOBAL_MEM_FENCE);
  *out = parts[0];
}
