#define TWICE(code) code code

kernel void pick(global const uint *keys, global int *out) {
  uint table[32], count = 1;
  table[0] = OLDEST;
  TWICE(TWICE(TWICE(TWICE(TWICE(table[count] = count & 3; count = count % 31 + 1;)))))
  out[get_global_id(0) * 4 + table[keys[get_global_id(0)] & 31]] = get_global_id(0);
}
