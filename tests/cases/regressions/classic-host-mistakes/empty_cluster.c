// A cluster of k-means gets no point, and its mean divides by the count.
#include "gpu.h"

int main(void) {
  enum { N = 1024, K = 4 };
  int points[N], centres[K] = {10, 50, 90, 500}, labels[N];
  for (int i = 0; i < N; i++) points[i] = i % 100;
  gpu_open(SOURCE(kernel void nearest(global int *p, constant int *c, global int *label) {
    int i = get_global_id(0), best = 0;
    for (int k = 1; k < 4; k++) if (abs(p[i] - c[k]) < abs(p[i] - c[best])) best = k;
    label[i] = best;
  }), "");
  cl_mem p = gpu_buffer(sizeof points, points), c = gpu_buffer(sizeof centres, NULL), l = gpu_buffer(sizeof labels, NULL);
  for (int round = 0; round < 5; round++) {
    int sum[K] = {0}, count[K] = {0};
    gpu_write(c, sizeof centres, centres);
    gpu_run("nearest", N, 64, ARG(p), ARG(c), ARG(l), END);
    gpu_read(l, sizeof labels, labels);
    for (int i = 0; i < N; i++) sum[labels[i]] += points[i], count[labels[i]]++;
    for (int k = 0; k < K; k++) if (BUG || count[k]) centres[k] = sum[k] / count[k];
  }
}
