// An interactive program lets the user run the kernel after freeing its buffer.
#include "gpu.h"

int main(void) {
  gpu_open(SOURCE(kernel void one(global int *a) { a[get_global_id(0)] = 1; }), "");
  cl_mem d = gpu_buffer(256, NULL);
  int is_there = 1;
  for (int c; (c = getchar()) != EOF && c != 'q';) {
    if (c == 'f' && is_there) clReleaseMemObject(d), is_there = 0;
    if (c == 'r' && (BUG || is_there)) gpu_run("one", 64, 0, ARG(d), END), clFinish(gpu.queue);
  }
}
