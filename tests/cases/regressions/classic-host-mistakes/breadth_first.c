// The offsets of a CSR graph lack their last entry.
#include "gpu.h"

int main(void) {
  enum { V = 512 };
  static int offsets[V + 1], edges[2 * V], level[V];
  for (int v = 0; v < V; v++) offsets[v + 1] = 2 * v + 2, edges[2 * v] = (2 * v + 1) % V, edges[2 * v + 1] = (2 * v + 2) % V, level[v] = v ? 999 : 0;
  gpu_open(SOURCE(kernel void visit(global int *offsets, global int *edges, global int *level, global int *next, int depth, global int *more) {
    int v = get_global_id(0);
    for (int e = offsets[v], end = offsets[v + 1]; e < end; e++)
      if (level[v] == depth && atomic_min(next + edges[e], depth + 1) > depth + 1) atomic_or(more, 1);
  }), "");
  cl_mem o = gpu_buffer(sizeof offsets - (BUG ? 4 : 0), offsets), e = gpu_buffer(sizeof edges, edges);
  cl_mem now = gpu_buffer(sizeof level, level), next = gpu_buffer(sizeof level, level), d_more = gpu_buffer(4, NULL);
  for (int depth = 0, more = 1; more; depth++) {
    more = 0;
    gpu_write(d_more, 4, &more);
    gpu_run("visit", V, 64, ARG(o), ARG(e), ARG(now), ARG(next), ARG(depth), ARG(d_more), END);
    clEnqueueCopyBuffer(gpu.queue, next, now, 0, 0, sizeof level, 0, NULL, NULL);
    gpu_read(d_more, 4, &more);
  }
}
