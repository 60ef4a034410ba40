// A global size of 0 is an error before OpenCL 2.1.
#include "setup.h"

int main(void) {
  set_up();
  global = 0;
  clEnqueueNDRangeKernel(queue, kernel_on("number", buffer_of(CL_MEM_COPY_HOST_PTR)), 1, NULL, &global, NULL, NO_EVENTS);
  return 0;
}
