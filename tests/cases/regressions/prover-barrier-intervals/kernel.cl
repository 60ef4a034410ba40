kernel void double_buffer(global int* out, int steps) {
  local int a[64], b[64];
  local int *from = a, *to = b;
  int me = get_local_id(0);
  from[me] = me;
  for (int s = 0; s < steps; s++) {
    barrier(CLK_LOCAL_MEM_FENCE);
    to[me] = from[(me + 1) % 64] + 1;
    local int* old = from;
    from = to;
    to = old;
  }
  out[get_global_id(0)] = from[me];
}
kernel void barrier_in_some_rounds(global int* out, int steps) {
  local int tile[64];
  int me = get_local_id(0);
  for (int s = 0; s < steps; s++) {
    tile[(me + s) % 64] = me;
    if (s != 100) barrier(CLK_LOCAL_MEM_FENCE);
  }
}
kernel void loop_may_not_run(global int* out, int steps) {
  local int tile[64];
  tile[get_local_id(0)] = 1;
  for (int s = 0; s < steps; s++) barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = tile[0];
}
kernel void uniform_flag(global int* data) {
  local int again;
  do {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0) again = data[get_global_id(0)]-- > 0;
    barrier(CLK_LOCAL_MEM_FENCE);
  } while (again);
}
kernel void own_store_is_not_uniform(global int* data) {
  local int left[64];
  for (left[get_local_id(0)] = 100 + get_local_id(0) / 63; left[get_local_id(0)] > 0; left[get_local_id(0)]--)
    barrier(CLK_LOCAL_MEM_FENCE);
}
kernel void lengths_differ_after_the_barriers(global int* data) {
  for (int i = 0; i < 100 + get_local_id(0); i++)
    if (i < 100) barrier(CLK_LOCAL_MEM_FENCE);
}
kernel void volatile_count_after_a_barrier(global const int* in) {
  volatile local int count;
  if (get_local_id(0) == 0) count = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (in[get_global_id(0)]) atomic_inc(&count);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (count > 3) barrier(CLK_LOCAL_MEM_FENCE);
}
kernel void volatile_count_still_moving(global const int* in) {
  volatile local int count;
  if (get_local_id(0) == 0) count = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (count > 3) barrier(CLK_LOCAL_MEM_FENCE);
  atomic_inc(&count);
}
