typedef struct { uint next, serving; int total; } Guarded;

kernel void tally(volatile global Guarded *shared) {
  __requires(shared->next == 0 && shared->serving == 0);
  if (get_local_id(0) != 0) return;
  const uint mine = atomic_inc(&shared->next);
  while (shared->serving != mine) {}
  mem_fence(CLK_GLOBAL_MEM_FENCE);
  shared->total++;
  mem_fence(FLAGS);
  atomic_inc(&shared->serving);
}
