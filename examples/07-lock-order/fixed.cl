void acquire(volatile global int* lock) {
  while (atomic_xchg(lock, 1) != 0) {
  }
  mem_fence(CLK_GLOBAL_MEM_FENCE);
}

void release(volatile global int* lock) {
  mem_fence(CLK_GLOBAL_MEM_FENCE);
  atomic_xchg(lock, 0);
}

// Even groups pay 10 from account 0 to account 1, and odd groups pay it back.
kernel void transfer(volatile global int* locks, volatile global int* balances) {
  __requires(locks[0] == 0 && locks[1] == 0);
  int from = get_group_id(0) % 2;
  int to = 1 - from;
  acquire(&locks[min(from, to)]);
  acquire(&locks[max(from, to)]);
  balances[from] -= 10;
  balances[to] += 10;
  release(&locks[to]);
  release(&locks[from]);
}
