// Counts the positive numbers. The host zeroes *count.
kernel void tally(global int* values, global int* count) {
  size_t i = get_global_id(0);
  if (values[i] > 0) {
    *count = *count + 1;
  }
}
