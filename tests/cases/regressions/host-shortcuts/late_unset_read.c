// Only launches late in a series branch on elements that were never uploaded.
#include "../classic-host-mistakes/gpu.h"

int main(void) {
  int flags[10] = {0};
  gpu_open(SOURCE(kernel void count(global int *flags, global int *sum, int t) { if (flags[t]) ++*sum; }), "");
  cl_mem d = gpu_buffer(48, NULL), sum = gpu_buffer(4, flags);
  gpu_write(d, sizeof flags, flags);
  for (int t = 0; t < 10 + BUG; t++) gpu_run("count", 1, 1, ARG(d), ARG(sum), ARG(t), END);
}
