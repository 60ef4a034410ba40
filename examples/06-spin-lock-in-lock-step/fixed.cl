// Adds every work-item's number to a total.
kernel void add_up(global const int* values, volatile global int* total) {
  atomic_add(total, values[get_global_id(0)]);
}
