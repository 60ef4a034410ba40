// Each callback enqueues the next block, and the host waits only for the queue.
#include "gpu.h"

static struct { cl_mem data; cl_event all_done; int block, values[64]; long total; } run;
static void start_block(void);
static void CL_CALLBACK on_block(cl_event event, cl_int status, void *unused) {
  for (int i = 0; i < 64; i++) run.total += run.values[i];
  clReleaseEvent(event);
  if (++run.block < 200) start_block();
  else clSetUserEventStatus(run.all_done, CL_COMPLETE);
}
static void start_block(void) {
  cl_event read;
  gpu_run("set", 64, 0, ARG(run.data), ARG(run.block), END);
  clEnqueueReadBuffer(gpu.queue, run.data, CL_FALSE, 0, sizeof run.values, run.values, 0, NULL, &read);
  clSetEventCallback(read, CL_COMPLETE, on_block, NULL);
  clFlush(gpu.queue);
}
int main(void) {
  gpu_open(SOURCE(kernel void set(global int *a, int v) { a[get_global_id(0)] = v; }), "");
  run.data = gpu_buffer(sizeof run.values, NULL);
  run.all_done = clCreateUserEvent(gpu.context, NULL);
  start_block();
  if (BUG) clFinish(gpu.queue);
  else clWaitForEvents(1, &run.all_done);
  printf("%ld\n", run.total);
  clReleaseCommandQueue(gpu.queue);
}
