kernel void inner_poll(volatile global int *flags) {
  if (get_local_id(0) != 0) return;
  int group = get_group_id(0), seen = 0;
  if (group > 0) {
    do {
      for (int i = 0; i < 100; i++) {
        seen = atomic_or(flags + group - 1, 0);
        if (seen == 1) break;
      }
    } while (seen != 2);
  }
  atomic_xchg(flags + group, 1);
}

kernel void own_stores(volatile global int *flag, volatile global int *cells) {
  __requires(*flag == 0);
  int id = get_global_id(0), before, after;
  do {
    before = cells[id];
    cells[id] = before ^ 1;
    after = cells[id];
  } while (before != after & atomic_or(flag, 0) == 0);
}

kernel void push(volatile global int *list) {
  int node = get_global_id(0) + 1, head;
  do {
    head = list[0];
    list[node] = head;
  } while (atomic_cmpxchg(list, head, node) != head);
}
