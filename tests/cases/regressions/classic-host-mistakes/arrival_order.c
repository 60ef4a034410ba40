// The first slot goes to whichever work-item comes first, which need not be number 0.
#include "gpu.h"

int main(void) {
  int order[8], count = 0, visits[BUG ? 4 : 8];
  gpu_open(SOURCE(kernel void arrive(global int *order, global int *count) { order[atomic_inc(count)] = get_global_id(0); }), "");
  cl_mem d_order = gpu_buffer(sizeof order, NULL), d_count = gpu_buffer(4, &count);
  gpu_run("arrive", 8, 4, ARG(d_order), ARG(d_count), END);
  gpu_read(d_order, sizeof order, order);
  visits[order[0] & 7] = 1;
}
