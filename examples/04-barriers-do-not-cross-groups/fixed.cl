// Moves every number one place to the left, in a ring.
kernel void rotate_left(global const int* in, global int* out) {
  size_t i = get_global_id(0);
  out[i] = in[(i + 1) % get_global_size(0)];
}
