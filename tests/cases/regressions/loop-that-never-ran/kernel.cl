kernel void mean(global const int *in, global int *out, int n) {
  int sum = 0, count = 0;
  for (int i = 0; i < n; i++, count++) sum += in[get_global_id(0) + i];
  out[get_global_id(0)] = sum / count;
}

kernel void last(global const int *in, global int *out, int n) {
  int value;
  for (int i = 0; i < n; i++) value = in[get_global_id(0) + i];
  out[get_global_id(0)] = value;
}

kernel void mean_of_positives(global const int *in, global int *out, int n) {
  int sum = 0, count = 0;
  for (int i = 0; i < n; i++) {
    if (in[i] > 0) sum += in[i], count++;
  }
  out[get_global_id(0)] = sum / count;
}
