// Counts the positive numbers in `values`. The host sets `*count` to 0.
kernel void count_positive(global const int* values, global int* count) {
  size_t i = get_global_id(0);
  if (values[i] > 0) {
    *count = *count + 1;
  }
}
