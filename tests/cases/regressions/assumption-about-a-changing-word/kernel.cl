kernel void after_the_first(global int *flag, global int *out) {
  __requires(*flag == 0);
  if (get_global_id(0) == 0) {
    atomic_inc(flag);
    *out = 1;
  } else if (get_global_id(0) == 1) {
    __assume(*flag == 1);
    *out = 2;
  }
}
