// Stores each number's difference from the one before it in its group.
kernel void differences(global const int* in, global int* out, int n) {
  local int tile[8];
  int lid = get_local_id(0);
  int gid = get_global_id(0);
  if (gid < n) tile[lid] = in[gid];
  barrier(CLK_LOCAL_MEM_FENCE);
  if (gid >= n) return;
  out[gid] = lid == 0 ? 0 : tile[lid] - tile[lid - 1];
}
