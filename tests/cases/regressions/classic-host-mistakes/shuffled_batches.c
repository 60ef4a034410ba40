// Training picks a random batch, and the last possible one starts too late.
#include "gpu.h"

int main(void) {
  enum { SAMPLES = 60000, BATCH = 128 };
  gpu_open(SOURCE(kernel void learn(global const float *x, global float *w, int first) { w[get_global_id(0)] += x[first + get_global_id(0)]; }), "");
  cl_mem x = gpu_buffer(4 * SAMPLES, calloc(SAMPLES, 4)), w = gpu_buffer(4 * BATCH, calloc(BATCH, 4));
  for (int step = 0; step < 2000; step++) {
    int first = rand() % (SAMPLES - BATCH + 1 + BUG);
    gpu_run("learn", BATCH, 32, ARG(x), ARG(w), ARG(first), END);
  }
}
