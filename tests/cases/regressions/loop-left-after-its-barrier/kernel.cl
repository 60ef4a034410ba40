kernel void uneven(int n) {
  int round = 0;
  do barrier(CLK_LOCAL_MEM_FENCE);
  while (++round < n + get_local_id(0) / 32);
}
