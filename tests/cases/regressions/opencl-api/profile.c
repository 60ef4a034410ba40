// The device of small.json is a CPU with two compute units, and groups of at most 32.
#include "setup.h"

int main(void) {
  cl_uint units;
  size_t local = 64;
  set_up();
  clGetDeviceInfo(device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, NULL);
  assert(units == 2);
  cl_kernel increment = kernel_on("increment", buffer_of(CL_MEM_COPY_HOST_PTR));
  clEnqueueNDRangeKernel(queue, increment, 1, NULL, &global, &local, NO_EVENTS);
  return 0;
}
