// A host fetches a random element, and may ask for the one past the end.
#include "gpu.h"

int main(void) {
  enum { N = 1000 };
  gpu_open(SOURCE(kernel void number(global int *a) { a[get_global_id(0)] = get_global_id(0); }), "");
  cl_mem d = gpu_buffer(4 * N, NULL);
  gpu_run("number", N, 0, ARG(d), END);
  int sample;
  OK(clEnqueueReadBuffer(gpu.queue, d, CL_TRUE, 4 * (rand() % (N + BUG)), 4, &sample, 0, NULL, NULL));
  printf("%d\n", sample);
}
