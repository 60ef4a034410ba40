// A matrix of separately allocated rows is uploaded from its first row.
#include "gpu.h"

int main(void) {
  int rows = 600, columns = 800;
  double **m = malloc(rows * sizeof *m), *block = malloc(sizeof(double) * rows * columns);
  for (int r = 0; r < rows; r++) m[r] = BUG ? malloc(columns * sizeof **m) : block + r * columns;
  for (int r = 0; r < rows; r++) for (int c = 0; c < columns; c++) m[r][c] = r - c;
  gpu_open(SOURCE(kernel void halve(global double *m) { m[get_global_id(0)] /= 2; }), "");
  cl_mem d = gpu_buffer(8 * rows * columns, m[0]);
  gpu_run("halve", rows * columns, 0, ARG(d), END);
}
