kernel void swap(global int *data) {
  local int tile[64];
  tile[get_local_id(0)] = data[get_global_id(0)];
  barrier(CLK_GLOBAL_MEM_FENCE);
  data[get_global_id(0)] = tile[get_local_id(0) ^ 1];
}
