// A recursive scan rounds the number of block sums down.
#include "gpu.h"

static void scan(cl_mem data, unsigned n) {
  unsigned groups = (n + 127) / 128;
  cl_mem sums = gpu_buffer(4 * (BUG && n > 128 ? n / 128 : groups), NULL);
  gpu_run("scan", groups * 128, 128, ARG(data), ARG(sums), ARG(n), (size_t)512, NULL, END);
  if (groups > 1) scan(sums, groups), gpu_run("spread", groups * 128, 128, ARG(data), ARG(sums), ARG(n), END);
  clReleaseMemObject(sums);
}
int main(void) {
  gpu_open(SOURCE(kernel void scan(global uint *a, global uint *sums, uint n, local uint *t) {
    uint g = get_global_id(0), l = get_local_id(0);
    t[l] = g < n ? a[g] : 0;
    for (uint d = 1; d < 128; d *= 2) {
      barrier(CLK_LOCAL_MEM_FENCE);
      uint v = l >= d ? t[l - d] : 0;
      barrier(CLK_LOCAL_MEM_FENCE);
      t[l] += v;
    }
    if (g < n) a[g] = t[l];
    if (l == 127) sums[get_group_id(0)] = t[l];
  }
  kernel void spread(global uint *a, global uint *sums, uint n) {
    if (get_group_id(0) && get_global_id(0) < n) a[get_global_id(0)] += sums[get_group_id(0) - 1];
  }), "");
  scan(gpu_buffer(4000000, calloc(1000000, 4)), 1000000);
}
