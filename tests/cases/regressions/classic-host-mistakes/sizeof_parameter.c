// `sizeof` of an array parameter is that of a pointer, so most of the result is never fetched.
#include "gpu.h"

static void fetch(cl_mem from, int into[256]) { gpu_read(from, BUG ? sizeof(&into[0]) : 256 * sizeof into[0], into); }
int main(void) {
  int squares[256], wrong = 0;
  gpu_open(SOURCE(kernel void square(global int *a) { int i = get_global_id(0); a[i] = i * i; }), "");
  cl_mem d = gpu_buffer(sizeof squares, NULL);
  gpu_run("square", 256, 0, ARG(d), END);
  fetch(d, squares);
  for (int i = 0; i < 256; i++)
    if (squares[i] != i * i) printf("error %d\n", ++wrong);
  return wrong != 0;
}
