// A kernel adds to a buffer that nothing has cleared.
#include "gpu.h"

int main(void) {
  const size_t n = 1 << 20;
  const float zero = 0;
  gpu_open(SOURCE(kernel void add(global float *sum, float x) { sum[get_global_id(0)] += x; }), "");
  cl_mem sum = gpu_buffer(n * 4, NULL);
  clEnqueueFillBuffer(gpu.queue, sum, &zero, sizeof zero, 0, BUG ? n : n * sizeof zero, 0, NULL, NULL);
  for (float x = 0; x < 1; x += 0.125f) gpu_run("add", n, 0, ARG(sum), ARG(x), END);
  clFinish(gpu.queue);
}
