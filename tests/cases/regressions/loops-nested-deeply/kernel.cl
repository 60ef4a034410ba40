#define FIVE(LOOP) LOOP LOOP LOOP LOOP LOOP
#define NEST(LOOP) FIVE(LOOP LOOP LOOP LOOP LOOP LOOP)

kernel void counted(global int *out, int n) { NEST(for (int k = 0; k < n; k++)) out[get_global_id(0) / STEP] += 1; }

kernel void with_barriers(global int *out, int n) {
  local int tile[64];
  const int lid = get_local_id(0);
  NEST(for (int k = 0; k < n; k++)) {
    tile[lid] = k;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] += tile[lid ^ 1];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
}

kernel void carried(global int *out) {
  int next = get_global_id(0) * (1000000 - STEP + 1);
  for (int a = 0; a < 100; a++)
    for (int b = 0; b < 100; b++)
      for (int c = 0; c < 100; c++) out[next++] = get_global_id(0);
}
