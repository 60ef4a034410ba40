// Each `assert` is about a launch that is too large to compute, by way of something that makes new lazy values.
#include "../classic-host-mistakes/gpu.h"

static int order(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }

int main(void) {
  enum { N = 1 << 24 };
  int *results = malloc(4 * N), *copy = malloc(4 * N), errors = 0, i;
  gpu_open(SOURCE(kernel void number(global int *a) { a[get_global_id(0)] = get_global_id(0); }), "");
  cl_mem d = gpu_buffer(4 * N, NULL);
  gpu_run("number", N, 64, ARG(d), END);
  gpu_read(d, 4 * N, results);
  for (i = 0; i < N; i++) errors += results[i] != i;
  assert(errors == 0);
  for (i = 0; i < N && results[i] == i;) i++;
  assert(i == N);
  for (i = 0; i < N; i++) copy[i] = results[i];
  assert(copy[N / 2] == N / 2);
  assert(memcmp(copy, results, 4 * N) == 0);
  qsort(results, N, 4, order);
  for (i = 0; i < N; i++)
    if (results[i] != i) assert(0 && "wrong");
}
