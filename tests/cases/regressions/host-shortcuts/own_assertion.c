// After a launch that is too large to compute, an `assert` is false for the host's own values.
#include "../classic-host-mistakes/gpu.h"

static void expect(int holds) { assert(holds); }

int main(void) {
  enum { N = 1 << 24 };
  int *results = malloc(4 * N);
  gpu_open(SOURCE(kernel void number(global int *a) { a[get_global_id(0)] = get_global_id(0); }), "");
  cl_mem d = gpu_buffer(4 * N, NULL);
  gpu_run("number", N, 64, ARG(d), END);
  gpu_read(d, 4 * N, results);
  unsigned mixed = 0;
  for (int i = 0; i < 4000000; i++) mixed ^= i;
#if CASE == 1
  assert(mixed == 7);
#elif CASE == 2
  expect(results[5] == 5);
  expect(getenv("UNSET") != NULL);
#elif CASE == 3
  if (results[5] != 5) return 1;
  if (mixed != 7) assert(0);
#elif CASE == 4
  if (results[5] != 5) return 1;
  assert(getenv("UNSET") != NULL);
#elif CASE == 5
  float x = rand();
  assert(x * x != 1522756.0f);
#else
  expect(results[5] == 5);
  expect(mixed == 0);
#endif
}
