#define id ((int)get_global_id(0))
#define TAKE_OR_MARK \
  while (!atomic_compare_exchange_weak(words + id, &expected, 1)) out[0] = id

kernel void counts_in_memory(global atomic_int* words, global int* tries, global int* out) {
  int expected = 0;
  atomic_store(words + id, 0);
  tries[id] = 0;
  do {
    tries[id]++;
  } while (!atomic_compare_exchange_weak(words + id, &expected, 1));
  out[tries[id] == 1 ? id : 0] = id;
}

kernel void chooses_by_count(global atomic_int* words, global int* out) {
  int expected = 0, tries = 0, slot;
  atomic_store(words + id, 0);
  do {
    slot = tries++ ? 0 : id;
  } while (!atomic_compare_exchange_weak(words + id, &expected, 1));
  out[slot] = id;
}

kernel void reads_after_failure(global atomic_int* words, global int* out) {
  int expected = 0;
  atomic_store(words + id, 0);
  while (!atomic_compare_exchange_weak(words + id, &expected, 1)) expected = out[0] & 0;
  out[id] = id;
}

kernel void stores_in_a_macro(global atomic_int* words, global int* out) {
  int expected = 0;
  atomic_store(words + id, 0);
  TAKE_OR_MARK;
}

// The store is repeated, and nothing reads it.
struct Stack {
  atomic_int top;
  int below[8];
};
kernel void pushes(global struct Stack* stack) {
  int top;
  do {
    top = stack->below[id] = atomic_load(&stack->top);
  } while (!atomic_compare_exchange_weak(&stack->top, &top, id));
}
