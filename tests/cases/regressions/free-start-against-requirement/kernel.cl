kernel void publish(volatile global int *flag, volatile global int *data, global int *out) {
  if (get_global_id(0) == 0) {
    *data = 5;
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    __requires(*flag == 1);
    atomic_xchg(flag, 1);
  } else if (atomic_or(flag, 0)) {
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    out[get_global_id(0)] = *data;
  }
}
