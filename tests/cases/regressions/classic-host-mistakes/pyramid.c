// An image pyramid halves an odd width by rounding up for the launch and down for the buffer.
#include "gpu.h"

int main(void) {
  gpu_open(SOURCE(kernel void shrink(global uchar *to, global const uchar *from, int n) {
    int i = get_global_id(0);
    to[i] = (from[2 * i] + from[min(2 * i + 1, n - 1)]) / 2;
  }), "");
  int n = 1920 * 1080;
  cl_mem level = gpu_buffer(n, calloc(n, 1));
  while (n > 8) {
    int half = (n + 1) / 2;
    cl_mem next = gpu_buffer(BUG ? n / 2 : half, NULL);
    gpu_run("shrink", half, 0, ARG(next), ARG(level), ARG(n), END);
    clReleaseMemObject(level);
    level = next, n = half;
  }
}
