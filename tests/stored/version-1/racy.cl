#include "key.h"

kernel void scatter(global int* out, global const int* keys, int2 shift, local int* tile) {
  const size_t i = get_global_id(0) + get_global_id(1) * get_global_size(0);
  if (keys[1] == KEY * SCALE && shift.y == 7) out[i / 2] = i;
}

kernel void diverge(void) {
  if (get_local_id(0) < 2) barrier(CLK_LOCAL_MEM_FENCE);
}
