// The last chunk of a stream is uploaded at full size.
#include "gpu.h"

int main(void) {
  const size_t total = 1000003, chunk = 4096;
  float *signal = calloc(total + chunk, sizeof *signal);
  gpu_open(SOURCE(kernel void gain(global float *s, ulong from, ulong n) { if (get_global_id(0) < n) s[from + get_global_id(0)] *= 2; }), "");
  cl_mem d = gpu_buffer(total * 4, NULL);
  for (size_t at = 0; at < total; at += chunk) {
    size_t n = BUG || total - at > chunk ? chunk : total - at;
    OK(clEnqueueWriteBuffer(gpu.queue, d, CL_FALSE, at * 4, n * 4, signal + at, 0, NULL, NULL));
    gpu_run("gain", chunk, 128, ARG(d), ARG(at), ARG(n), END);
  }
  gpu_read(d, total * 4, signal);
}
