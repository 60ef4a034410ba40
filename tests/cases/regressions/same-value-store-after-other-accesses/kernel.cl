kernel void after_read(global int *cell, global int *out) {
  if (get_global_id(0) == 0) *out = *cell;
  *cell = 1;
}

kernel void after_write(global int *cell) {
  if (get_global_id(0) == 0) *cell = 2;
  *cell = 1;
}

kernel void twice(global int *cell) {
  if (get_global_id(0) == 0) *cell = 1;
  *cell = 1;
}
