kernel void load(global int *in, ulong count) {
  local int tile[4];
  if (count * sizeof(int) > sizeof(tile)) return;
  event_t done = async_work_group_copy(tile, in, count, 0);
  wait_group_events(1, &done);
}
