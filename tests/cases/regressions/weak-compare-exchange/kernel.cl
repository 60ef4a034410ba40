bool try_to_take(global atomic_int *word) {
  int expected = 0;
  return atomic_compare_exchange_weak(word, &expected, 1);
}

kernel void once(global atomic_int *word) {
  atomic_store(word + get_global_id(0), 0);
  __assert(try_to_take(word + get_global_id(0)));
}

kernel void thrice(global atomic_int *word) {
  atomic_store(word + get_global_id(0), 0);
  int tries = 0;
  while (tries < 3 && !try_to_take(word + get_global_id(0))) tries++;
  __assert(tries < 3);
}

kernel void ignores_result(global atomic_int *word) {
  atomic_store(word + get_global_id(0), 0);
  int expected;
  do {
    expected = 0;
    atomic_compare_exchange_weak(word + get_global_id(0), &expected, 1);
  } while (expected != 0);
  __assert(atomic_load(word + get_global_id(0)) == 1);
}

kernel void races_after_one(global atomic_int *word, global int *out) { out[0] = try_to_take(word) + get_global_id(0); }

kernel void maximum(global atomic_int *best) {
  int own = get_global_id(0), old = atomic_load(best);
  while (old < own && !atomic_compare_exchange_weak(best, &old, own)) {}
}

kernel void increment(global atomic_int *sum) {
  int old = atomic_load(sum);
  while (!atomic_compare_exchange_weak(sum, &old, old + 1)) {}
}

kernel void lock_with_back_off(global atomic_int *lock, global int *total) {
  __requires(*(global int *)lock == 0);
  if (get_local_id(0) != 0) return;
  for (int delay = 1; !try_to_take(lock); delay = min(2 * delay, 4))
    for (int i = 0; i < delay; i++) {}
  total[0]++;
  atomic_store(lock, 0);
}

kernel void lock_with_flag(global atomic_int *lock, global int *total) {
  __requires(*(global int *)lock == 0);
  for (bool done = get_local_id(0) != 0; !done;) {
    if (try_to_take(lock)) {
      total[0]++;
      atomic_store(lock, 0);
      done = true;
    }
  }
}
