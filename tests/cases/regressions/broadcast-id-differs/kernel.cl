kernel void spread(global int *a) {
  size_t lane = get_local_id(0) & 1, group = get_group_id(0) & 1, team = get_sub_group_id() & 1;
  a[get_global_id(0)] = BROADCAST(a[get_global_id(0)], ID);
}
