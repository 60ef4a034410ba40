kernel void total(global uint *left, global int *partial, global int *sum) {
  __requires(*left == get_num_groups(0));
  if (get_local_id(0) != 0) return;
  partial[get_group_id(0)] = get_group_id(0);
  if (atomic_fetch_sub_explicit((global atomic_uint *)left, 1, ORDER, memory_scope_device) != 1) return;
  int all = 0;
  for (uint g = 0; g < get_num_groups(0); ++g) all += partial[g];
  *sum = all;
  *left = get_num_groups(0);
}
