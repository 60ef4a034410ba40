// A size_t answer is fetched into an int.
#include "gpu.h"

int main(void) {
  gpu_open(SOURCE(kernel void one(global int *a) { a[get_global_id(0)] = 1; }), "");
#if BUG
  int most;
#else
  size_t most;
#endif
  OK(clGetDeviceInfo(gpu.device, CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof(size_t), &most, NULL));
  cl_mem d = gpu_buffer(4 * most, NULL);
  gpu_run("one", most, most, ARG(d), END);
}
