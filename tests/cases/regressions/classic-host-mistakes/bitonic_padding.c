// A bitonic sort runs over the next power of two, but its buffer is not padded.
#include "gpu.h"

int main(void) {
  unsigned n = 50000, padded = 1;
  while (padded < n) padded <<= 1;
  gpu_open(SOURCE(kernel void swap(global uint *a, uint j, uint k) {
    uint i = get_global_id(0), l = i ^ j;
    if (l > i && (a[i] > a[l]) == !(i & k)) { uint t = a[i]; a[i] = a[l]; a[l] = t; }
  }), "");
  cl_mem keys = gpu_buffer((BUG ? n : padded) * 4, calloc(padded, 4));
  for (unsigned k = 2; k <= padded; k *= 2)
    for (unsigned j = k / 2; j; j /= 2) gpu_run("swap", padded, 256, ARG(keys), ARG(j), ARG(k), END);
  clFinish(gpu.queue);
}
