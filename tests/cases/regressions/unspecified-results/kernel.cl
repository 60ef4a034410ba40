#define id ((int)get_global_id(0))

kernel void wide_mul24(global int* out) { out[mul24(id + (1 << 24), 1) == id ? id : 0] = id; }
kernel void constant_mul24(global int* out) { out[mul24(1 << 24, 1) == 0 ? id : 0] = id; }
kernel void narrow_mul24(global int* out) { out[mul24(id, 3)] = id; }
kernel void wrapping_mul24(global int* out) { out[mul24(id << 24, 1)] = id; }
kernel void late_mul24(global int* out) { out[mul24(id << 10, 1)] = id; }

kernel void empty_clamp(global int* out) { out[clamp(id, 9, 1) == 1 ? id : 0] = id; }
kernel void clamp_as_data(global int* out, int low, int high) { out[id] = clamp(id, low, high); }

kernel void long_bit_field(global int* out) { out[bitfield_extract_unsigned(0, 30, 8) == 0 ? id : 0] = id; }
kernel void fourth_lane(global int* out) { out[as_int4((int3)1).w == 0 ? id : 0] = id; }
kernel void upper_half(global int* out) {
  int3 three = 1;
  out[three.hi.y == 0 ? id : 0] = id;
}

kernel void empty_ballot(global int* out) { out[sub_group_ballot_find_lsb((uint4)0) == -1 ? id : 0] = id; }
kernel void bit_past_ballot(global int* out) { out[sub_group_ballot_bit_extract((uint4)0, 100) ? 0 : id] = id; }
kernel void shuffle_past_window(global int* out) { out[intel_sub_group_shuffle_down(0, 0, 1024) ? 0 : id] = id; }
kernel void broadcast_past_row(global int* out) {
  int rank = get_local_linear_id();
  out[work_group_broadcast(rank, 2, 0) == 2 ? rank : 0] = rank;
}

kernel void stray_texel(global int* out, read_only image2d_t image) {
  out[id + read_imagei(image, (int2)(-1, id)).x] = id;
}
kernel void blended_integers(global int* out, read_only image2d_t image) {
  out[id + read_imagei(image, CLK_ADDRESS_CLAMP | CLK_FILTER_LINEAR, (int2)(-1, id)).x] = id;
}
kernel void border_texel(global int* out, read_only image2d_t image) {
  out[id + read_imagei(image, CLK_ADDRESS_CLAMP, (int2)(-1, id)).x] = id;
}
kernel void texel_as_index(global int* out, read_only image2d_t image) {
  out[read_imagei(image, (int2)(id, 0)).x] = id;
}
kernel void same_texel_for_all(read_only image2d_t image) {
  if (read_imagei(image, (int2)(5, 5)).x) barrier(CLK_LOCAL_MEM_FENCE);
}
