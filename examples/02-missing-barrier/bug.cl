// Reverses each block of 8 numbers, by way of local memory.
kernel void reverse(global int* data) {
  local int tile[8];
  int lid = get_local_id(0);
  size_t gid = get_global_id(0);
  tile[lid] = data[gid];
  data[gid] = tile[7 - lid];
}
