// A vector is reallocated while a read into it is in flight.
#include "gpu.h"

struct vector { float *items; size_t used, room; };
static float *extend(struct vector *v, size_t more) {
  if (v->used + more > v->room) {
    if (!BUG) clFinish(gpu.queue);
    v->items = realloc(v->items, (v->room = 2 * (v->used + more)) * sizeof(float));
  }
  return v->items + (v->used += more) - more;
}
int main(void) {
  struct vector all = {0};
  gpu_open(SOURCE(kernel void wave(global float *a, int t) { a[get_global_id(0)] = sin(0.1f * t); }), "");
  cl_mem d = gpu_buffer(256 * 4, NULL);
  for (int t = 0; t < 50; t++) {
    gpu_run("wave", 256, 0, ARG(d), ARG(t), END);
    clEnqueueReadBuffer(gpu.queue, d, CL_FALSE, 0, 256 * 4, extend(&all, 256), 0, NULL, NULL);
  }
  clFinish(gpu.queue);
  fwrite(all.items, 4, all.used, fopen("wave.bin", "wb"));
}
