kernel void try_twice(int rounds) {
  local volatile int lock;
  if (get_local_id(0) == 0) lock = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int i = 0; i < rounds; ++i) {
    bool has_it = false;
    for (int pause = 1; pause < 4; pause *= 2) {
      if (!has_it) has_it = atomic_xchg(&lock, 1) == 0;
    }
    if (!has_it) {
      while (atomic_or(&lock, 0)) {}
    }
    if (has_it) atomic_xchg(&lock, 0);
  }
}
