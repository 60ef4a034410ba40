// A benchmark runs for one second, and keeps every sample in a fixed array.
#include "gpu.h"

int main(void) {
  double samples[64];
  int runs = 0;
  gpu_open(SOURCE(kernel void work(global float *a) { a[get_global_id(0)] += 1; }), "");
  cl_mem d = gpu_buffer(4096, calloc(1024, 4));
  for (clock_t start = clock(); clock() - start < CLOCKS_PER_SEC && (BUG || runs < 64);) {
    clock_t before = clock();
    gpu_run("work", 1024, 0, ARG(d), END);
    clFinish(gpu.queue);
    samples[runs++] = clock() - before;
  }
  for (int i = 0; i < runs; i++) printf("%f\n", samples[i]);
}
