kernel void sum(global const int *in, global int *out, uchar step) {
  int values[64], total = 0;
  for (int i = 0; i < 64; i++) values[i] = in[i];
  for (int i = 0; i < LIMIT; i += step / 4) total += values[i];
  out[get_global_id(0)] = total;
}
