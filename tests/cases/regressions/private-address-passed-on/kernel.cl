kernel void by_broadcast(void) {
  int own = 0;
  *(private int *)work_group_broadcast((size_t)&own, 0) = 1;
}

kernel void through_memory(volatile global int *count) {
  local size_t address;
  int own = atomic_inc(count) + 1;
  if (get_local_id(0) == 0) address = (size_t)&own;
  barrier(CLK_LOCAL_MEM_FENCE);
  *(private int *)address = get_local_id(0);
}
