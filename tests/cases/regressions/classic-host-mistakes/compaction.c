// The list of survivors has room for half of the items, but more survive.
#include "gpu.h"

int main(void) {
  enum { N = 4096 };
  static int values[N], kept[N];
  int count = 0;
  for (int i = 0; i < N; i++) values[i] = i * 37 % 100;
  gpu_open(SOURCE(kernel void keep(global const int *in, global int *out, global int *count) {
    int v = in[get_global_id(0)];
    if (v >= 40) out[atomic_inc(count)] = v;
  }), "");
  cl_mem in = gpu_buffer(sizeof values, values), out = gpu_buffer(sizeof kept / (BUG ? 2 : 1), NULL), n = gpu_buffer(4, &count);
  gpu_run("keep", N, 64, ARG(in), ARG(out), ARG(n), END);
  gpu_read(n, 4, &count);
  gpu_read(out, count * sizeof(int), kept);
  for (int i = 0; i < count; i++) printf("%d\n", kept[i]);
}
