// A kernel labels random points from 1, and the host counts them from 0.
#include "gpu.h"

int main(void) {
  enum { N = 100000 };
  static float x[N];
  static int labels[N];
  int count[3] = {0};
  for (int i = 0; i < N; i++) x[i] = drand48();
  gpu_open(SOURCE(kernel void label(global float *x, global int *l, int first) {
    float v = x[get_global_id(0)];
    l[get_global_id(0)] = first + (v < 0.3f ? 0 : v < 0.6f ? 1 : 2);
  }), "");
  cl_mem d_x = gpu_buffer(sizeof x, x), l = gpu_buffer(sizeof labels, NULL);
  int first = BUG;
  gpu_run("label", N, 0, ARG(d_x), ARG(l), ARG(first), END);
  gpu_read(l, sizeof labels, labels);
  for (int i = 0; i < N; i++) count[labels[i]]++;
  printf("%d %d %d\n", count[0], count[1], count[2]);
}
