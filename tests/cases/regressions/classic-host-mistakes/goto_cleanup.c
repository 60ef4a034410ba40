// The normal path releases a buffer and then falls into the cleanup that releases it again.
#include "gpu.h"

int main(void) {
  int status = 1, numbers[16] = {0};
  cl_mem buffer = NULL;
  gpu_open(SOURCE(kernel void one(global int *a) { a[get_global_id(0)] = 1; }), "");
  if (!(buffer = gpu_buffer(sizeof numbers, NULL))) goto out;
  gpu_run("one", 16, 0, ARG(buffer), END);
  if (clEnqueueReadBuffer(gpu.queue, buffer, CL_TRUE, 0, sizeof numbers, numbers, 0, NULL, NULL)) goto out;
  clReleaseMemObject(buffer);
  if (!BUG) buffer = NULL;
  status = 0;
out:
  if (buffer) clReleaseMemObject(buffer);
  return status;
}
