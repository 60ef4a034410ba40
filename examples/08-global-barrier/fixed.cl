// The host launches these one after the other.
kernel void publish(global int* published) {
  int group = get_group_id(0);
  published[group] = group * group;
}

kernel void take(global const int* published, global int* out) {
  int group = get_group_id(0);
  out[group] = published[(group + 1) % get_num_groups(0)];
}
