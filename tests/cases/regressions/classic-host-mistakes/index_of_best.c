// A search leaves -1 when nothing matches, and the host uses that as an index.
#include "gpu.h"

int main(void) {
  enum { N = 2048 };
  static int keys[N];
  int found = -1, wanted = 4001;
  for (int i = 0; i < N; i++) keys[i] = 2 * i;
  gpu_open(SOURCE(kernel void find(global int *keys, int wanted, global int *found) {
    if (keys[get_global_id(0)] == wanted) atomic_max(found, (int)get_global_id(0));
  }), "");
  cl_mem k = gpu_buffer(sizeof keys, keys), f = gpu_buffer(4, &found);
  gpu_run("find", N, 64, ARG(k), ARG(wanted), ARG(f), END);
  gpu_read(f, 4, &found);
  if (BUG || found >= 0) printf("%d\n", keys[found]);
}
