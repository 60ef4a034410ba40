// A host shows progress while it polls, and gives up waiting after a second.
#include "gpu.h"

int main(void) {
  static int results[1024];
  cl_event done;
  cl_int status;
  gpu_open(SOURCE(kernel void one(global int *a) { a[get_global_id(0)] = 1; }), "");
  cl_mem d = gpu_buffer(sizeof results, NULL);
  gpu_run("one", 1024, 0, ARG(d), END);
  clEnqueueReadBuffer(gpu.queue, d, CL_FALSE, 0, sizeof results, results, 0, NULL, &done);
  clFlush(gpu.queue);
  time_t start = time(NULL);
  for (int tick = 0;; tick++) {
    OK(clGetEventInfo(done, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL));
    if (status == CL_COMPLETE) break;
    if (time(NULL) - start > 1) {
      if (BUG) break;
      return 2;
    }
    printf("\r%c", "|/-\\"[tick & 3]);
    usleep(1000);
  }
  printf("%d\n", results[5]);
}
