kernel void scatter(global const int *to, global const float *in, global float *out) {
  const size_t i = get_global_id(0);
  out[to[i]] = 2.0f * in[i];
}

kernel void collide(global const int *to, global const float *in, global float *out) {
  const size_t i = get_global_id(0);
  out[to[i == 70000 ? 5 : i]] = in[i];
}

kernel void steered(global const int *to, global const float *in, global float *out) {
  const size_t i = get_global_id(0);
  out[i == 70000 && in[i] > 0.9f ? to[5] : to[i]] = i;
}
