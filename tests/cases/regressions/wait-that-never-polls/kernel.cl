kernel void add_one(volatile global int *sum, int is_enabled) {
  int old = 0;
  for (;;) {
    if (!is_enabled) continue;
    int found = atomic_cmpxchg(sum, old, old + 1);
    if (found == old) break;
    old = found;
  }
}
