// A host fills a mapped part of a buffer with the indices of the whole.
#include "gpu.h"

int main(void) {
  enum { ROW = 1 << 16, ROWS = 64 };
  gpu_open(SOURCE(kernel void twice(global int *a) { a[get_global_id(0)] *= 2; }), "");
  cl_mem d = clCreateBuffer(gpu.context, CL_MEM_ALLOC_HOST_PTR, 4 * ROW * ROWS, NULL, NULL);
  for (int r = 0; r < ROWS; r++) {
    int *row = clEnqueueMapBuffer(gpu.queue, d, CL_TRUE, CL_MAP_WRITE_INVALIDATE_REGION, 4 * ROW * r, 4 * ROW, 0, NULL, NULL, NULL);
    for (int i = 0; i < ROW; i++) row[(BUG ? r * ROW : 0) + i] = i;
    clEnqueueUnmapMemObject(gpu.queue, d, row, 0, NULL, NULL);
  }
  gpu_run("twice", ROW * ROWS, 0, ARG(d), END);
}
