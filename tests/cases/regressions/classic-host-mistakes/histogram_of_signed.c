// Bytes are binned as `char`, which is signed.
#include "gpu.h"

int main(void) {
  size_t n = 1 << 22;
  unsigned char *pixels = malloc(n);
  unsigned bins[256] = {0};
  srand(time(NULL));
  for (size_t i = 0; i < n; i++) pixels[i] = rand();
  gpu_open(SOURCE(kernel void count(global const PIXEL *p, global uint *bins) { atomic_inc(bins + p[get_global_id(0)]); }),
           BUG ? "-DPIXEL=char" : "-DPIXEL=uchar");
  cl_mem p = gpu_buffer(n, pixels), b = gpu_buffer(sizeof bins, bins);
  gpu_run("count", n, 256, ARG(p), ARG(b), END);
  gpu_read(b, sizeof bins, bins);
}
