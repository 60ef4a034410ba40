// C-style C++ fills particles as doubles for a kernel that takes floats.
#include "gpu.h"
#include <iostream>
#if BUG
typedef double real;
#else
typedef float real;
#endif
struct Particle { real x, v; };
static void seed(Particle &p, int i) { p.x = i + 0.3; p.v = 1.1; }
int main() {
  const int n = 1 << 12;
  Particle *all = new Particle[n];
  for (int i = 0; i < n; ++i) seed(all[i], i);
  gpu_open(SOURCE(kernel void move(global float2 *p) { p[get_global_id(0)].x += p[get_global_id(0)].y; }), "");
  cl_mem d = gpu_buffer(n * sizeof(Particle), all);
  for (int t = 0; t < 1000; ++t) gpu_run("move", n, 64, ARG(d), END);
  gpu_read(d, n * sizeof(Particle), all);
  std::cout << all[0].x << std::endl;
  delete[] all;
}
