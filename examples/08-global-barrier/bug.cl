// Each group publishes a number, waits until all groups have, and takes its neighbour's.
kernel void exchange(volatile global int* arrived, volatile global int* published, global int* out) {
  __requires(*arrived == 0);
  int group = get_group_id(0);
  int groups = get_num_groups(0);
  published[group] = group * group;
  mem_fence(CLK_GLOBAL_MEM_FENCE);
  atomic_inc(arrived);
  while (atomic_add(arrived, 0) < groups) {
  }
  mem_fence(CLK_GLOBAL_MEM_FENCE);
  out[group] = published[(group + 1) % groups];
}
