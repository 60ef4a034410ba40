// Two queues each update half of a grid, and one copies the other's edge without waiting.
#include "gpu.h"

int main(void) {
  enum { HALF = 4096 };
  gpu_open(SOURCE(kernel void step(global float *a) { a[get_global_id(0) + 1] *= 0.5f; }), "");
  cl_command_queue queues[2] = {gpu.queue, clCreateCommandQueue(gpu.context, gpu.device, 0, NULL)};
  cl_mem part[2];
  for (int p = 0; p < 2; p++) part[p] = gpu_buffer(4 * (HALF + 2), calloc(HALF + 2, 4));
  for (int t = 0; t < 200; t++) {
    for (int p = 0; p < 2; p++) gpu.queue = queues[p], gpu_run("step", HALF, 64, ARG(part[p]), END);
    for (int p = 0; p < 2 - BUG; p++) clFinish(queues[p]);
    clEnqueueCopyBuffer(queues[0], part[1], part[0], 4, 4 * (HALF + 1), 4, 0, NULL, NULL);
    clEnqueueCopyBuffer(queues[1], part[0], part[1], 4 * HALF, 0, 4, 0, NULL, NULL);
    for (int p = 0; p < 2; p++) clFinish(queues[p]);
  }
}
