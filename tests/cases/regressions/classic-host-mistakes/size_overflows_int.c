// The number of bytes is computed in `int`.
#include "gpu.h"

int main(void) {
  int width = 32768, height = 16384;
  gpu_open(SOURCE(kernel void clear(global int *a) { a[get_global_id(0)] = 0; }), "");
  cl_int status;
  cl_mem d = clCreateBuffer(gpu.context, 0, BUG ? (size_t)(width * height * 4) : (size_t)width * height * 4, NULL, &status);
  OK(status);
  gpu_run("clear", (size_t)width * height, 256, ARG(d), END);
}
