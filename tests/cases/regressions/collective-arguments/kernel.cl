#define id ((int)get_local_id(0))

kernel void own_rotation(global int* out) { out[id] = sub_group_rotate(id, id); }
kernel void common_rotation(global int* out) { out[id] = sub_group_rotate(id, 1); }
kernel void own_block(global uint* out, global uint* in) { out[id] = intel_sub_group_block_read(in + id); }
kernel void common_block(global uint* out, global uint* in) {
  out[id] = intel_sub_group_block_read(in + get_sub_group_id() * 2);
}
kernel void own_reservation(write_only pipe int out) {
  reserve_id_t space = work_group_reserve_write_pipe(out, id + 1);
  if (is_valid_reserve_id(space)) work_group_commit_write_pipe(out, space);
}
kernel void own_commit(write_only pipe int out) { work_group_commit_write_pipe(out, (reserve_id_t)id); }
kernel void some_wait_for_nothing() {
  event_t none = 0;
  if (id) wait_group_events(0, &none);
}

kernel void never_waits(global int* in) {
  local int tile[8];
  async_work_group_copy(tile, in, 8, 0);
}
kernel void waits_if_it_copied(global int* in, int count) {
  local int tile[8];
  event_t copied = 0;
  if (count > 0) copied = async_work_group_copy(tile, in, 8, 0);
  if (count > 0) wait_group_events(1, &copied);
}
kernel void scatters_to_one_place(global int* out) {
  local int tile[8];
  tile[id] = id;
  barrier(CLK_LOCAL_MEM_FENCE);
  event_t copied = async_work_group_strided_copy(out, tile, 8, 0, 0);
  wait_group_events(1, &copied);
}

kernel void scope_too_narrow(global int* data, global int* out) {
  data[id] = id;
  work_group_barrier(CLK_GLOBAL_MEM_FENCE, memory_scope_sub_group);
  out[id] = data[7 - id];
}
kernel void scope_wide_enough(global int* data, global int* out) {
  local int tile[8];
  tile[id] = data[id] = id;
  work_group_barrier(CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE, memory_scope_sub_group);
  out[id] = data[id ^ 1] + tile[7 - id];
}
