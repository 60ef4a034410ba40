kernel void drain(volatile global uint *head, global float *items, uint count) {
  uint first;
  while ((first = atomic_add(head, STEP)) < count) {
    for (int i = 0; i < 4; ++i) items[first + i] += 1;
  }
}
