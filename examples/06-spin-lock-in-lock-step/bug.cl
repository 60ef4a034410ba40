// Adds every work-item's number to a total, under a lock that starts free.
kernel void add_up(global const int* values, volatile global int* lock, volatile global int* total) {
  __requires(*lock == 0);
  while (atomic_xchg(lock, 1) != 0) {
  }
  mem_fence(CLK_GLOBAL_MEM_FENCE);
  *total += values[get_global_id(0)];
  mem_fence(CLK_GLOBAL_MEM_FENCE);
  atomic_xchg(lock, 0);
}
