// Produces the items 1, 2 and 3, and adds them up.
#include "../common/device.h"

int main(void) {
  start("pipes.cl", "-cl-std=CL2.0");
  cl_int total = 0;
  cl_mem items = clCreatePipe(context, 0, sizeof(cl_int), 3, NULL, NULL);
  cl_mem sum = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof total, &total, NULL);

  for (cl_int item = 1; item <= 3; item++) run("produce", items, sizeof item, &item);
  for (cl_int item = 1; item <= 3; item++) run("consume", items, sizeof sum, &sum);

  check(clEnqueueReadBuffer(queue, sum, CL_TRUE, 0, sizeof total, &total, 0, NULL, NULL));
  printf("total: %d\n", total);
  clReleaseMemObject(items);
  clReleaseMemObject(sum);
  stop();
  return 0;
}
