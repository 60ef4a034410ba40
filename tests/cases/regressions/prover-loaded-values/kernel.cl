constant int kOrder[8] = {3, 1, 7, 5, 0, 2, 6, 4};
kernel void constant_table(global int* out) {
  size_t id = get_global_id(0);
  out[id / 8 * 8 + kOrder[id % 8]] = id;
}
kernel void private_array(global int* out) {
  int slots[4];
  for (int i = 0; i < 4; i++) slots[i] = get_global_id(0) * 4 + i;
  out[slots[get_local_id(0) % 4]] = get_global_id(0);
}
kernel void array_of_pointers(global const int* in, global int* out, ulong pitch) {
  global const int* rows[4];
  for (int r = 0; r < 4; r++) rows[r] = in + r * pitch;
  out[get_global_id(0)] = *rows[get_local_id(0) % 4];
}
kernel void through_local_memory(global int* out) {
  local int ids[64];
  ids[get_local_id(0)] = get_global_id(0);
  barrier(CLK_LOCAL_MEM_FENCE);
  out[ids[63 - get_local_id(0)]] = get_local_id(0);
}
kernel void overwritten_by_a_neighbour(global int* out) {
  local int ids[64];
  ids[get_local_id(0)] = get_global_id(0);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) == 5) ids[6] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[ids[get_local_id(0)]] = get_local_id(0);
}
kernel void narrow_store(global int* out) {
  local int cell[64];
  cell[get_local_id(0)] = 256;
  ((local uchar*)cell)[get_local_id(0) * 4 + 1] = 0;
  out[get_global_id(0)] = 1 / cell[get_local_id(0)];
}
kernel void race_changes_a_divisor(global int* out) {
  local int divisor;
  if (get_local_id(0) == 0) divisor = 1;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) == 1) out[get_global_id(0)] = 7 / divisor;
  if (get_local_id(0) == 0) divisor = 0;
}
kernel void tickets(global int* next, global int* out) { out[(uint)atomic_add(next, 2) + 1] = get_global_id(0); }
kernel void tickets_are_returned(global int* next, global int* out) {
  out[atomic_inc(next)] = get_global_id(0);
  atomic_dec(next);
}
kernel void same_value(global const int* in, global int* out) { out[get_group_id(0)] = in[get_group_id(0)] * 3; }
kernel void frontier(global const uint* nodes, global int* visited, global uint* cost) {
  uint node = nodes[get_global_id(0)];
  visited[node] = 0;
  if (atomic_min(&cost[node + 1], 5) > 5) atomic_xchg(&visited[node + 1], 1);
}
