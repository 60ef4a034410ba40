#define TWICE(code) code code
#define TIMES_16(code) TWICE(TWICE(TWICE(TWICE(code))))

kernel void digest(global const uint *lengths, global const uint *steps, global uint *out) {
  local uint tile[64];
  uint words[16] = {0};
  uint length = lengths[get_global_id(0)] & MASK;
  tile[get_local_id(0)] = length;
  for (uint step = 0; steps[step] != 0; step++) {
    if (steps[step] == 77) {
      for (uint i = 0; i < length; i++) words[i] = i;
    }
    length = length * length & MASK;
  }
  uint hash = words[1];
  TIMES_16(TIMES_16(TIMES_16(hash = (hash ^ length) * 33 + 7;)))
  out[get_global_id(0)] = hash;
}
