// A tuner tries ever larger groups with a `__local` array of fixed size.
#include "gpu.h"

int main(void) {
  for (size_t group = 16; group <= 256; group *= 2) {
    char options[32];
    snprintf(options, sizeof options, "-DTILE=%zu", BUG ? (size_t)128 : group);
    gpu_open(SOURCE(kernel void flip(global int *a) {
      local int t[TILE];
      t[get_local_id(0)] = a[get_global_id(0)];
      barrier(CLK_LOCAL_MEM_FENCE);
      a[get_global_id(0)] = t[get_local_size(0) - 1 - get_local_id(0)];
    }), options);
    cl_mem d = gpu_buffer(1 << 20, calloc(1, 1 << 20));
    for (int repeat = 0; repeat < 10; repeat++) gpu_run("flip", 1 << 18, group, ARG(d), END);
    clFinish(gpu.queue);
  }
}
