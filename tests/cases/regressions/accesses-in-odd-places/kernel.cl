#define id ((int)get_global_id(0))

kernel void lane_of_half(global int4* out) { out->hi[1] = id; }
kernel void own_lane_of_half(global int4* out) {
  if (id < 2) out->hi[id] = id;
  if (id == 2) out->lo = 0;
}
kernel void half_of_three(global int* out) {
  int4 v = 0;
  v.xyz.hi = (int2)(id, 0);
  out[v.z] = id;
}

struct Flags {
  uint first : 8, second : 8, : 0, apart : 8;
  uchar plain;
};
kernel void adjacent_bit_fields(global struct Flags* flags) {
  if (id == 0) flags->first = 1;
  if (id == 1) flags->second = 2;
}
kernel void separate_bit_fields(global struct Flags* flags) {
  if (id == 0) flags->first = 1;
  if (id == 1) flags->apart = 2;
  if (id == 2) flags->plain = 3;
}

kernel void in_prefetch(global int* out) { __builtin_prefetch(out + (out[0] = id)); }

int mark(global int* out) { return (out[0] = id) >= 0; }
kernel void in_assumption(global int* out) { __assume(mark(out)); }

kernel void only_its_prototype_says_so(global int* out);
void only_its_prototype_says_so(global int* out) { out[0] = id; }

kernel void asks_after_a_sub_group_query(global int* out) {
  int lane = get_sub_group_local_id();
  out[get_group_id(0) * get_local_size(0) + get_local_id(0)] = get_local_id(1) + lane;
}
