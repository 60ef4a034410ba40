// The user's count may be one more than the array holds.
#include "gpu.h"

int main(void) {
  static float values[16];
  int n;
  if (scanf("%d", &n) != 1 || n < 1 || n > 16 + BUG) return 1;
  for (int i = 0; i < n; i++) scanf("%f", &values[i]);
  gpu_open(SOURCE(kernel void root(global float *a) { a[get_global_id(0)] = sqrt(a[get_global_id(0)]); }), "");
  cl_mem d = gpu_buffer(n * sizeof(float), values);
  gpu_run("root", n, 0, ARG(d), END);
  gpu_read(d, n * sizeof(float), values);
}
