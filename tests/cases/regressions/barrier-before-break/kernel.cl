void meet(void);

kernel void breaks() {
  for (int i = 0;; i++) {
    if (i == get_local_id(0)) {
      barrier(CLK_LOCAL_MEM_FENCE);
      break;
    }
  }
}

kernel void returns_after_a_call() {
  for (int i = 0; i < 256; i++) {
    if (i == get_local_id(0)) {
      meet();
      return;
    }
  }
}

kernel void leaves_together(global int* out, int last) {
  local int tile[256];
  int id = get_local_id(0);
  for (int i = 0; i < 1000; i++) {
    tile[id] = i;
    if (i == last) {
      barrier(CLK_LOCAL_MEM_FENCE);
      out[get_global_id(0)] = tile[255 - id];
      break;
    }
  }
}

kernel void meets_afterwards() {
  for (int i = 0;; i++) {
    if (i == get_local_id(0)) break;
  }
  meet();
}

void meet(void) { barrier(CLK_LOCAL_MEM_FENCE); }

kernel void leaves_a_goto_loop() {
  int i = 0;
again:
  if (i == get_local_id(0)) {
    barrier(CLK_LOCAL_MEM_FENCE);
    return;
  }
  i++;
  goto again;
}

kernel void meets_after_a_goto_loop() {
  int i = 0;
again:
  if (i++ != get_local_id(0)) goto again;
  barrier(CLK_LOCAL_MEM_FENCE);
}
