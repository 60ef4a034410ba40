kernel void middle(global int *out, int n) {
  __requires(__implies(get_local_id(0) == 1, n > 3));
  out[get_global_id(0)] = n;
}

kernel void widened(global int *out, char c, ushort limit) {
  __requires((ushort)c <= limit);
  if (c < 0) out[0] = get_global_id(0);
}
