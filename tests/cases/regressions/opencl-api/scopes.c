// The first argument names a scenario. With a second one, the scenario is free of its fault.
#include "setup.h"

static int fixed;

static void set(int *place) { *place = 1; }

static void pointer_kept(void) {
  int outer = 0, *chosen = &outer;
  if (outer == 0) {
    int inner = 2;
    if (!fixed) chosen = &inner;
  }
  printf("%d\n", *chosen);  // out-of-bounds
}

static void left_by_break(void) {
  size_t whole[1] = {N}, *size = whole;
  for (int i = 0; i < 9; i++) {
    size_t part[1] = {8};
    if (!fixed) size = part;
    if (i == 3) break;
  }
  cl_kernel number = kernel_on("number", buffer_of(CL_MEM_COPY_HOST_PTR));
  clEnqueueNDRangeKernel(queue, number, 1, NULL, size, NULL, NO_EVENTS);  // out-of-bounds
}

static void upload_in_flight(void) {
  cl_mem buffer = clCreateBuffer(context, 0, BYTES, NULL, NULL);
  {
    int staging[N] = {1};
    clEnqueueWriteBuffer(queue, buffer, fixed, 0, BYTES, staging, NO_EVENTS);  // host-race
  }
  clFinish(queue);
}

static void value_of_an_earlier_round(void) {
  for (int i = 0; i < 2; i++) {
    int cell[1];
    if (i == 0 || fixed) set(cell);
    if (cell[0]) puts("");  // uninitialized
  }
}

static void jumps_into_a_scope(void) {
  int *last = NULL, length = 2;
  for (int i = 0; i < 4; i++) {
    if (i == 1) goto late;
    switch (i) {
      int shared;
      case 0:
        set(&shared);
      default:
        set(last = &shared);
    }
    int skipped;
  late:
    set(&skipped);
    int sized[length];
    set(sized);
  }
  if (!fixed) *last = 0;  // out-of-bounds
}

static void long_loop(void) {
  int *last = NULL;
  for (long i = 0; i < 1L << 40; i++) {
    if (rand() & 1) {
      int cell;
      set(&cell);
    }
  }
  if (!fixed) *last = 0;  // out-of-bounds
}

#define SCENARIO(name) if (strcmp(argv[1], #name) == 0) name()

int main(int argc, char **argv) {
  fixed = argc > 2;
  set_up();
  SCENARIO(pointer_kept);
  SCENARIO(left_by_break);
  SCENARIO(upload_in_flight);
  SCENARIO(value_of_an_earlier_round);
  SCENARIO(jumps_into_a_scope);
  SCENARIO(long_loop);
  return 0;
}
