kernel void own_counter(global uint *out) {
  uint own = 0;
  uint *counter = get_global_id(0) < 9 ? (uint *)&own : (uint *)out;
  out[atomic_fetch_add((atomic_uint *)counter, 1)] = get_global_id(0);
}
