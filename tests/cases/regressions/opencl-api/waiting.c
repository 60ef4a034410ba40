// Polls, flushes and callbacks.
// The first argument names a scenario. With a second one, `fixed` is set, and the scenario is free of its fault.
#include "setup.h"

static int fixed;
static int back[N];
static cl_mem buffer;

static cl_event start_read(cl_command_queue on) {
  cl_event read;
  clEnqueueReadBuffer(on, buffer, CL_FALSE, 0, BYTES, back, 0, NULL, &read);
  return read;
}

static cl_int status_of(cl_event event) {
  cl_int status;
  clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
  return status;
}

static void poll_gives_up(void) {
  cl_event read = start_read(queue);
  clFlush(queue);
  int tries = 0;
  while (tries < 500 && status_of(read) != CL_COMPLETE) tries++;
  if (fixed && tries == 500) clWaitForEvents(1, &read);
  printf("%d after %d\n", back[3], tries);  // host-race
}

static void poll_while_running(void) {
  cl_event read = start_read(queue);
  long spins = 0;
  clFlush(queue);
  while (fixed ? status_of(read) > CL_COMPLETE : status_of(read) == CL_RUNNING) spins++;
  printf("%d after %ld\n", back[3], spins);  // host-race
}

static void polls_are_logged(void) {
  cl_int log[100];
  cl_event read = start_read(queue);
  clFlush(queue);
  for (unsigned i = 0; (log[fixed ? i % 100 : i] = status_of(read)) != CL_COMPLETE; i++) {}  // out-of-bounds
}

static void polls_in_every_round(void) {
  for (int round = 0; round < 40; round++) {
    cl_event reads[2];
    for (int i = 0; i < 2; i++) clEnqueueReadBuffer(loose_queue, buffer, CL_FALSE, 0, 4, back + i, 0, NULL, reads + i);
    clFlush(loose_queue);
    for (int left = 1; left > 0;) {
      left = 0;
      for (int i = 0; i < 1 + fixed; i++) left += status_of(reads[i]) != CL_COMPLETE;
    }
    host[round] = back[0] + back[1];  // host-race
  }
}

static void poll_orders_no_command(void) {
  cl_event done = launch_with_event(queue, kernel_on("increment", buffer));
  clFlush(queue);
  while (status_of(done) != CL_COMPLETE) {}
  clEnqueueReadBuffer(other_queue, buffer, CL_TRUE, 0, BYTES, back, fixed, fixed ? &done : NULL, NULL);  // host-race
}

static void poll_behind_a_gate(void) {
  cl_event gate = clCreateUserEvent(context, NULL), marker;
  clEnqueueMarkerWithWaitList(queue, 1, &gate, &marker);
  clFlush(queue);
  if (fixed) clSetUserEventStatus(gate, CL_COMPLETE);
  cl_int status;
  do clGetEventInfo(marker, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);  // deadlock
  while (status != CL_COMPLETE);
}

static void poll_without_flush(void) {
  cl_event read;
  clEnqueueReadBuffer(queue, buffer, CL_FALSE, 0, BYTES, back, 0, NULL, &read);  // progress-assumption
  if (fixed) clFlush(queue);
  while (status_of(read) != CL_COMPLETE) {}
}

static void other_queue_not_flushed(void) {
  cl_event done = launch_with_event(queue, kernel_on("increment", buffer));
  clEnqueueMarkerWithWaitList(other_queue, 1, &done, NULL);
  if (fixed) clReleaseCommandQueue(queue);
  clFinish(other_queue);  // progress-assumption
}

static volatile int arrivals;
static int sum;

static void CL_CALLBACK add_up(cl_event event, cl_int status, void *gate) {
  for (int i = 0; i < N; i++) sum += back[i];
  if (gate) clSetUserEventStatus((cl_event)gate, CL_COMPLETE);
}

static void CL_CALLBACK add_up_and_arrive(cl_event event, cl_int status, void *data) {
  add_up(event, status, NULL);
  arrivals++;
}

static void flag_without_flush(void) {
  clSetEventCallback(start_read(queue), CL_COMPLETE, add_up_and_arrive, NULL);
  if (fixed) clFlush(queue);
  while (!arrivals) {}  // progress-assumption
}

static void finish_is_not_enough(void) {
  cl_event gate = clCreateUserEvent(context, NULL);
  clSetEventCallback(start_read(queue), CL_COMPLETE, add_up, gate);
  clFinish(queue);
  if (fixed) clWaitForEvents(1, &gate);
  printf("%d\n", sum);  // host-race
}

static void gate_is_polled(void) {
  cl_event gate = clCreateUserEvent(context, NULL);
  clSetEventCallback(start_read(queue), CL_COMPLETE, add_up, gate);
  clFlush(queue);
  while (status_of(gate) != CL_COMPLETE && fixed) {}
  printf("%d\n", sum);  // host-race
}

static void flag_read_once(void) {
  clSetEventCallback(start_read(queue), CL_COMPLETE, add_up_and_arrive, NULL);
  clFlush(queue);
  do printf("%d\n", arrivals);
  while (fixed && !arrivals);
  printf("%d\n", sum);  // host-race
}

static void flag_cleared_too_late(void) {
  if (fixed) arrivals = 0;
  clSetEventCallback(start_read(queue), CL_COMPLETE, add_up_and_arrive, NULL);
  if (!fixed) arrivals = 0;  // host-race
  clFlush(queue);
}

static void CL_CALLBACK fill_and_arrive(cl_event event, cl_int status, void *slot) {
  *(int *)slot = 1;
  arrivals++;
}

static void one_arrival_short(void) {
  static int slots[4];
  for (int i = 0; i < 4; i++) clSetEventCallback(start_read(queue), CL_COMPLETE, fill_and_arrive, slots + i);
  clFlush(queue);
  while (arrivals < 3 + fixed) {}
  assert(slots[3] == 1);  // host-race
}

static void CL_CALLBACK arrive_and_fill(cl_event event, cl_int status, void *data) {
  if (!fixed) arrivals = 1;
  sum = 5;
  if (fixed) arrivals = 1;
}

static void flag_raised_too_early(void) {
  clSetEventCallback(start_read(queue), CL_COMPLETE, arrive_and_fill, NULL);
  clFlush(queue);
  while (!arrivals) {}
  printf("%d\n", sum);  // host-race
}

static void CL_CALLBACK show(cl_event event, cl_int status, void *number) { printf("%d\n", *(int *)number); }

static void loop_counter_as_user_data(void) {
  static int numbers[3] = {0, 1, 2}, i;
  for (i = 0; i < 3; i++) clSetEventCallback(start_read(queue), CL_COMPLETE, show, fixed ? numbers + i : &i);  // host-race
  clFinish(queue);
}

static void CL_CALLBACK launch_next(cl_event event, cl_int status, void *gate) {
  clEnqueueReadBuffer(other_queue, buffer, CL_FALSE, 0, 4, &sum, NO_EVENTS);
  clSetUserEventStatus((cl_event)gate, CL_COMPLETE);
  clFlush(other_queue);
}

static void queue_released_under_callback(void) {
  cl_event gate = clCreateUserEvent(context, NULL);
  clSetEventCallback(start_read(queue), CL_COMPLETE, launch_next, gate);
  clFinish(queue);
  if (fixed) clWaitForEvents(1, &gate);
  clReleaseCommandQueue(other_queue);  // host-race
}

static void CL_CALLBACK open_when_built(cl_program built, void *gate) { clSetUserEventStatus(gate, CL_COMPLETE); }

static void build_not_awaited(void) {
  cl_program late = load("kernels.cl");
  cl_event gate = clCreateUserEvent(context, NULL);
  clBuildProgram(late, 0, NULL, NULL, open_when_built, gate);
  if (fixed) clWaitForEvents(1, &gate);
  clCreateKernel(late, "number", NULL);  // api-misuse
}

static void CL_CALLBACK rebuild(cl_event event, cl_int status, void *gate) {
  clBuildProgram(program, 0, NULL, NULL, fixed ? open_when_built : NULL, fixed ? gate : NULL);  // api-misuse
}

static void callback_waits_for_build(void) {
  clSetEventCallback(start_read(queue), CL_COMPLETE, rebuild, clCreateUserEvent(context, NULL));
}

static void CL_CALLBACK count_twice(cl_mem memory, void *data) { sum *= 2; }
static void CL_CALLBACK count_last(cl_mem memory, void *data) { arrivals = ++sum; }

static void destructors_in_turn(void) {
  sum = 3;
  clSetMemObjectDestructorCallback(buffer, count_last, NULL);
  clSetMemObjectDestructorCallback(buffer, count_twice, NULL);
  clReleaseMemObject(buffer);
  while (fixed && !arrivals) {}
  assert(sum == 7);  // host-race
}

static void CL_CALLBACK free_and_count(cl_command_queue on, cl_uint count, void **pointers, void *data) {
  clSVMFree(context, pointers[0]);
  sum = count;
}

static void svm_free_is_a_command(void) {
  void *svm = clSVMAlloc(context, CL_MEM_READ_WRITE, BYTES, 0);
  clEnqueueSVMFree(queue, 1, &svm, free_and_count, NULL, NO_EVENTS);
  if (fixed) clFinish(queue);
  assert(sum == 1);  // host-race
}

static void CL_CALLBACK on_context_gone(cl_context gone, void *data) { arrivals = 1; }

static void context_outlasts_its_objects(void) {
  cl_context own = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_mem inside = clCreateBuffer(own, 0, BYTES, NULL, NULL);
  clSetContextDestructorCallback(own, on_context_gone, NULL);
  clReleaseContext(own);
  if (fixed) clReleaseMemObject(inside);
  while (!arrivals) {}  // deadlock
}

#define SCENARIO(name) if (strcmp(argv[1], #name) == 0) name()

int main(int argc, char **argv) {
  fixed = argc > 2;
  set_up();
  buffer = buffer_of(CL_MEM_COPY_HOST_PTR);
  SCENARIO(poll_gives_up);
  SCENARIO(poll_while_running);
  SCENARIO(polls_are_logged);
  SCENARIO(polls_in_every_round);
  SCENARIO(poll_orders_no_command);
  SCENARIO(poll_behind_a_gate);
  SCENARIO(poll_without_flush);
  SCENARIO(other_queue_not_flushed);
  SCENARIO(flag_without_flush);
  SCENARIO(finish_is_not_enough);
  SCENARIO(gate_is_polled);
  SCENARIO(flag_read_once);
  SCENARIO(flag_cleared_too_late);
  SCENARIO(one_arrival_short);
  SCENARIO(flag_raised_too_early);
  SCENARIO(loop_counter_as_user_data);
  SCENARIO(queue_released_under_callback);
  SCENARIO(build_not_awaited);
  SCENARIO(callback_waits_for_build);
  SCENARIO(destructors_in_turn);
  SCENARIO(svm_free_is_a_command);
  SCENARIO(context_outlasts_its_objects);
  return 0;
}
