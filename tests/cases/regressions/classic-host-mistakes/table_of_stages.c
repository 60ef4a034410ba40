// A table describes the stages of a pipeline, and one row gives a size_t for an int.
#include "gpu.h"

struct stage { const char *name; size_t size; const void *value; void (*after)(cl_mem); };
static void report(cl_mem data) { int first; gpu_read(data, sizeof first, &first); printf("%d\n", first); }
int main(void) {
  const int bias = 3;
  const size_t wide_bias = 3;
  const struct stage stages[] = {{"set", ARG(bias), NULL}, {"add", BUG ? sizeof wide_bias : sizeof bias, &wide_bias, report}, {0}};
  gpu_open(SOURCE(kernel void set(global int *a, int v) { a[get_global_id(0)] = v; }
                  kernel void add(global int *a, int v) { a[get_global_id(0)] += v; }), "");
  cl_mem data = gpu_buffer(4096, NULL);
  for (const struct stage *s = stages; s->name; s++) {
    gpu_run(s->name, 1024, 0, ARG(data), s->size, s->value, END);
    if (s->after) s->after(data);
  }
}
