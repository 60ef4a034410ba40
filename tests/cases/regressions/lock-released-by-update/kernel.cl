#define FENCE mem_fence(CLK_GLOBAL_MEM_FENCE)

typedef struct { int count; int lock; int spare; } Bucket;

kernel void bit(volatile global int *lock, volatile global int *total) {
  if (get_local_id(0) != 0) return;
  while (atomic_or(lock, 1) & 1) {}
  FENCE;
  *total += get_group_id(0);
  BEFORE_RELEASE;
  atomic_and(lock, ~1);
}

kernel void owner(volatile global int *lock, volatile global int *total) {
  if (get_local_id(0) != 0) return;
  const int me = get_group_id(0) + 1;
  while (atomic_cmpxchg(lock, 0, me) != 0) {}
  FENCE;
  *total += me;
  BEFORE_RELEASE;
  atomic_cmpxchg(lock, me, 0);
}

kernel void member(volatile global Bucket *buckets) {
  if (get_local_id(0) != 0) return;
  volatile global Bucket *bucket = &buckets[get_group_id(0) % 4];
  while (atomic_cmpxchg(&bucket->lock, 0, 1) != 0) {}
  FENCE;
  bucket->count++;
  BEFORE_RELEASE;
  atomic_dec(&bucket->lock);
}
