// A kernel fills a string to its last byte, and the host prints it.
#include "gpu.h"

int main(void) {
  char text[] = "attack at dawn", coded[sizeof text - BUG];
  gpu_open(SOURCE(kernel void rot(global char *s) { char c = s[get_global_id(0)]; s[get_global_id(0)] = c >= 97 ? (c - 84) % 26 + 97 : c; }), "");
  cl_mem d = gpu_buffer(sizeof text, text);
  gpu_run("rot", strlen(text), 0, ARG(d), END);
  gpu_read(d, sizeof coded, coded);
  printf("%s has %zu letters\n", coded, strlen(coded));
}
