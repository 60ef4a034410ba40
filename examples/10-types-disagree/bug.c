// Raises four prices by half.
#include "../common/device.h"

int main(void) {
  start("scale.cl", "");
  double prices[4] = {2, 4, 6, 8};
  cl_int percent = 50;
  cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof prices, prices, NULL);

  run("scale", buffer, sizeof percent, &percent);

  check(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof prices, prices, 0, NULL, NULL));
  printf("prices: %g %g %g %g\n", prices[0], prices[1], prices[2], prices[3]);
  clReleaseMemObject(buffer);
  stop();
  return 0;
}
