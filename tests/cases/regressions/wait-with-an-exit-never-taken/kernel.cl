// Nobody releases the lock, so only a loop that gives up can end.
kernel void capped(volatile global int* lock) {
  int pause = 1;
  while (atomic_xchg(lock, 1)) {
    if (pause > 1024) break;
    pause = min(pause * 2, 512);
  }
}

kernel void stepped(volatile global int* lock, int step) {
  for (int tries = 0; tries < 3; tries += step) {
    if (!atomic_xchg(lock, 1)) break;
  }
}

kernel void even(volatile global int* word) {
  while (atomic_add(word, 2) & 1) {}
}

kernel void gives_up(volatile global int* lock, int n) {
  for (int pause = 1; pause < n; pause *= 2) {
    if (!atomic_xchg(lock, 1)) break;
  }
  for (int i = get_global_id(0); i < n; i += get_global_size(0)) {
    if (!atomic_xchg(lock, 1)) break;
  }
  for (int left = n; left-- != 0;) {
    if (!atomic_xchg(lock, 1)) break;
  }
  int tries = 0;
  while (atomic_xchg(lock, 1)) {
    if (++tries >= n) break;
  }
}
