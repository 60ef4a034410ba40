// Adds up each block of 32 numbers. "One warp runs in lock-step, so it needs no barriers."
kernel void block_sums(global const int* in, global int* sums) {
  volatile local int partial[32];
  int lid = get_local_id(0);
  partial[lid] = in[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int step = 16; step > 0; step /= 2) {
    if (lid < step) partial[lid] += partial[lid + step];
  }
  if (lid == 0) sums[get_group_id(0)] = partial[0];
}
