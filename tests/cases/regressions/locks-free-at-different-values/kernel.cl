kernel void take_both(volatile global int *locks) {
  if (get_local_id(0) != 0) return;
  volatile global int *pair = locks + 2 * (get_group_id(0) % PAIRS);
  while (atomic_cmpxchg(pair, 0, 1) != 0) {}
  atomic_xchg(pair, 0);
  while (atomic_cmpxchg(pair + 1, 1, 2) != 1) {}
  atomic_xchg(pair + 1, 1);
}
