kernel void strided(global int* out, int n) {
  __requires(n <= 1000000);
  for (int i = get_global_id(0); i < n; i += get_global_size(0)) out[i] = i;
}
kernel void counter_wraps(global int* out) {
  for (uchar i = 250; i != 4; i++) out[get_global_id(0) * 256 + i] = 1;
}
kernel void counter_wraps_past_its_limit(global int* out) {
  for (uchar i = 0; i <= 250; i += 10) {
    __assert(i % 10 == 0);
    out[get_global_id(0)]++;
  }
}
kernel void pointer_walk(global int* out, int n) {
  __requires(n >= 0 && n <= 500);
  global int* p = out + get_global_id(0) * 500;
  for (global int* end = p + n; p != end; p++) *p = get_global_id(0);
}
kernel void pointer_walk_too_far(global int* out, int n) {
  __requires(n >= 0 && n <= 501);
  global int* p = out + get_global_id(0) * 500;
  for (global int* end = p + n; p != end; p++) *p = get_global_id(0);
}
kernel void conditional_count(global const int* in, global int* out) {
  int kept = 0;
  for (int i = 0; i < 1000; i++)
    if (in[i] > 0) out[get_global_id(0) * 1000 + kept++] = get_global_id(0);
}
kernel void conditional_count_overruns(global int* out) {
  int kept = 0;
  for (int i = 0; i < 1000; i++)
    if (i != 7) out[get_global_id(0) * 998 + kept++] = get_global_id(0);
}
kernel void ring(global int* out) {
  int slot = get_global_id(0);
  for (int i = 0; i < 1000; i++, slot = (slot + 4096) & 0xFFFFF) out[slot] = get_global_id(0);
}
kernel void listed_strides(global int* data, int step) {
  __requires(step == 1 || step == 2 || step == 16);
  uint id = get_global_id(0), left = 2 * step * (id / step) + id % step;
  data[left] += data[left + step]++;
}
kernel void doubling_saturates(global int* out, int rounds) {
  uint bit = 1;
  for (int i = 0; i < rounds; i++) bit *= 2;
  out[get_global_id(0)] = 100 / bit;
}
kernel void binary_search(global const int* table, global int* out) {
  int low = 0, high = 1000;
  while (low < high) {
    int middle = (low + high) / 2;
    if (table[middle] < out[get_global_id(0)]) low = middle + 1;
    else high = middle;
  }
  out[get_global_id(0)] = low;
}
kernel void one_late_iteration(global int* out) {
  for (int i = 0; i < 50000; i++) out[i == 43210 && get_global_id(0) == 777 ? 0 : get_global_id(0)] += 1;
}
#define floord(n, d) (((n) < 0) ? -((-(n) + (d) - 1) / (d)) : (n) / (d))
kernel void floor_division(global int* out) {
  int x = (int)get_global_id(0) - 2000;
  int rest = x - 7 * floord(x, 7);
  __assert(rest >= 0 && rest < 7);
}
kernel void unset_accumulator(global int* out) {
  int total;
  for (int k = 0; k < 400; k++) total += k;
  out[get_global_id(0)] = total;
}
