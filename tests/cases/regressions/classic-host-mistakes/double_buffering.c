// A staging array is refilled while its upload from two rounds ago may still run.
#include "gpu.h"

int main(void) {
  enum { N = 1 << 16 };
  static short staging[2][N];
  cl_event sent[2] = {0};
  gpu_open(SOURCE(kernel void mix(global const short *in, global int *sum) { sum[get_global_id(0)] += in[get_global_id(0)]; }), "");
  cl_mem in = gpu_buffer(sizeof staging[0], NULL), sum = gpu_buffer(N * 4, calloc(N, 4));
  for (int frame = 0; frame < 100; frame++) {
    int side = frame & 1;
    if (sent[side] && !BUG) clWaitForEvents(1, &sent[side]);
    for (int i = 0; i < N; i++) staging[side][i] = rand();
    clEnqueueWriteBuffer(gpu.queue, in, CL_FALSE, 0, sizeof staging[0], staging[side], 0, NULL, &sent[side]);
    gpu_run("mix", N, 0, ARG(in), ARG(sum), END);
  }
  clFinish(gpu.queue);
}
