// Moves every number one place to the left, in a ring.
kernel void rotate_left(global int* data) {
  size_t i = get_global_id(0);
  int right = data[(i + 1) % get_global_size(0)];
  barrier(CLK_GLOBAL_MEM_FENCE);
  data[i] = right;
}
