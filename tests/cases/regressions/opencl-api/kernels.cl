kernel void increment(global int *data) { data[get_global_id(0)] += 1; }
kernel void number(global int *data) { data[get_global_id(0)] = get_global_id(0); }
kernel void alternate(global int *data, int first) { data[2 * get_global_id(0) + first] = 7; }
kernel void scale(global float *data, float factor, local float *scratch) { data[get_global_id(0)] *= factor; }
kernel __attribute__((reqd_work_group_size(8, 1, 1))) void fixed(global int *data) { data[get_global_id(0)] = 0; }
kernel void sample(global float4 *out, read_only image2d_t image, sampler_t sampler) {
  out[get_global_id(0)] = read_imagef(image, sampler, (int2)(get_global_id(0), 0));
}
kernel void tiled(global int *data) {
  local int tile[32];
  tile[get_local_id(0)] = 1;
}
