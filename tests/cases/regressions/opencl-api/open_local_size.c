// The driver's choice of a local size fits the tile only on a device with groups of at most 32.
#include "setup.h"

int main(void) {
  set_up();
  clEnqueueNDRangeKernel(queue, kernel_on("tiled", NULL), 1, NULL, &global, NULL, NO_EVENTS);
  return 0;
}
