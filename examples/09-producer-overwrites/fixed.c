// Produces the items 1, 2 and 3, and adds them up.
#include "../common/device.h"

int main(void) {
  start("kernels.cl", "");
  cl_int total = 0;
  cl_mem slot = clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof(cl_int), NULL, NULL);
  cl_mem sum = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof total, &total, NULL);

  for (cl_int item = 1; item <= 3; item++) {
    run("produce", slot, sizeof item, &item);
    run("consume", slot, sizeof sum, &sum);
  }

  check(clEnqueueReadBuffer(queue, sum, CL_TRUE, 0, sizeof total, &total, 0, NULL, NULL));
  printf("total: %d\n", total);
  clReleaseMemObject(slot);
  clReleaseMemObject(sum);
  stop();
  return 0;
}
