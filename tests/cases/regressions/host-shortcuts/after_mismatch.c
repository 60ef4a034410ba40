// On a path that no run can confirm, a launch with a type mismatch is repeated with an index that is out of bounds.
#include "../classic-host-mistakes/gpu.h"

int main(void) {
  int first, index = 0, number = 3;
  gpu_open(SOURCE(kernel void one(global int *a) { a[get_global_id(0)] = 1; }
                  kernel void put(global float *to, global int *at, global float *x) { to[*at] = *x * 2; }), "");
  cl_mem large = gpu_buffer(1 << 26, NULL), to = gpu_buffer(4, NULL), at = gpu_buffer(4, &index), x = gpu_buffer(4, &number);
  gpu_run("one", 1 << 24, 64, ARG(large), END);
  gpu_read(large, 4, &first);
  for (; first == 1 && index < 2; index++) {
    gpu_write(at, 4, &index);
    gpu_run("put", 1, 1, ARG(to), ARG(at), ARG(x), END);
  }
}
