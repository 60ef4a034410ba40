#define TILE 16

kernel void reduce(global const int *in, global int *out, int n) {
  local int sums[256];
  const int lid = get_local_id(0);
  sums[lid] = get_global_id(0) < n ? in[get_global_id(0)] : 0;
  for (int gap = get_local_size(0) / 2; gap > 0; gap /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lid < gap) sums[lid] += sums[lid + gap];
  }
  if (lid == 0) out[get_group_id(0)] = sums[0];
}

// A matrix of n columns times its transpose.
kernel void matmul(global const int *in, global int *out, int n) {
  local int left[TILE][TILE], right[TILE][TILE];
  const int x = get_local_id(0), y = get_local_id(1);
  const int column = get_global_id(0), row = get_global_id(1);
  int sum = 0;
  for (int base = 0; base < n; base += TILE) {
    left[y][x] = in[row * n + base + x];
    right[y][x] = in[column * n + base + y];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < TILE; k++) sum += left[y][k] * right[k][x];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[row * get_global_size(0) + column] = sum;
}

kernel void stride(global const int *in, global int *out, int n) {
  for (size_t i = get_global_id(0); i < n; i += get_global_size(0)) out[i] += in[i];
}

// Free of races only because `in` is a permutation, so the launch must be executed.
kernel void scatter(global const int *in, global int *out, int n) {
  if (get_global_id(0) < n) out[in[get_global_id(0)]] = get_global_id(0);
}
