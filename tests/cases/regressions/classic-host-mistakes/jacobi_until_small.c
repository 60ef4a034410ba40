// One grid serves as both input and output of an iteration that runs until it converges.
#include "gpu.h"

int main(void) {
  const int n = 1 << 14;
  float *grid = malloc(n * sizeof(float)), *change = malloc(n * sizeof(float)), worst;
  for (int i = 0; i < n; i++) grid[i] = rand() / (float)RAND_MAX;
  gpu_open(SOURCE(kernel void relax(global float *to, global const float *from, global float *change, int n) {
    int i = get_global_id(0);
    float v = i == 0 || i == n - 1 ? from[i] : (from[i - 1] + from[i + 1]) / 2;
    change[i] = fabs(v - from[i]);
    to[i] = v;
  }), "");
  cl_mem side[2] = {gpu_buffer(n * 4, grid), gpu_buffer(n * 4, NULL)}, d_change = gpu_buffer(n * 4, NULL);
  int rounds = 0;
  do {
    gpu_run("relax", n, 64, ARG(side[(rounds + !BUG) % 2]), ARG(side[rounds % 2]), ARG(d_change), ARG(n), END);
    gpu_read(d_change, n * 4, change);
    worst = 0;
    for (int i = 0; i < n; i++) worst = fmaxf(worst, change[i]);
  } while (++rounds < 10000 && worst > 1e-4f);
  printf("%d rounds\n", rounds);
}
