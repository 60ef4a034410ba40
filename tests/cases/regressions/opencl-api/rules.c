// The first argument names a scenario. With a second one, `fixed` is set, and the scenario is free of its fault.
#include "setup.h"

static int fixed;
static int back[N];
static cl_mem buffer;

static void launch(cl_command_queue on, cl_kernel kernel) {
  clEnqueueNDRangeKernel(on, kernel, 1, NULL, &global, NULL, NO_EVENTS);
}

static void out_of_order(void) {
  launch(loose_queue, kernel_on("increment", buffer));
  if (fixed) clEnqueueBarrierWithWaitList(loose_queue, NO_EVENTS);
  clEnqueueReadBuffer(loose_queue, buffer, CL_TRUE, 0, BYTES, back, NO_EVENTS);  // host-race
}

static void marker_is_no_barrier(void) {
  cl_event marker;
  launch(loose_queue, kernel_on("increment", buffer));
  clEnqueueMarkerWithWaitList(loose_queue, 0, NULL, &marker);
  clEnqueueReadBuffer(loose_queue, buffer, CL_TRUE, 0, BYTES, back, fixed, fixed ? &marker : NULL, NULL);  // host-race
}

static void halves(void) {
  clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, BYTES / 2 + !fixed, host, NO_EVENTS);
  clEnqueueWriteBuffer(other_queue, buffer, CL_FALSE, BYTES / 2, BYTES / 2, host, NO_EVENTS);  // host-race
}

static void interleaved_kernels(void) {
  cl_kernel alternate = kernel_on("alternate", buffer);
  size_t half = N / 2;
  for (int i = 0; i < 2; i++) {
    int first = fixed ? i : 1;
    clSetKernelArg(alternate, 1, sizeof first, &first);
    clEnqueueNDRangeKernel(loose_queue, alternate, 1, NULL, &half, NULL, NO_EVENTS);  // host-race
  }
}

static void source_freed_early(void) {
  int *source = calloc(N, sizeof(int));
  clEnqueueWriteBuffer(queue, buffer, fixed, 0, BYTES, source, NO_EVENTS);
  free(source);  // host-race
}

static void upload_local(void) {
  int source[N] = {1};
  clEnqueueWriteBuffer(queue, buffer, fixed, 0, BYTES, source, NO_EVENTS);  // host-race
}

static void source_on_the_stack(void) { upload_local(); }

static void polling(void) {
  cl_event read;
  cl_int status;
  clEnqueueReadBuffer(queue, buffer, CL_FALSE, 0, BYTES, back, 0, NULL, &read);
  clFlush(queue);
  do {
    clGetEventInfo(read, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
  } while (fixed && status != CL_COMPLETE);
  printf("%d\n", back[3]);  // host-race
}

static volatile int has_arrived;

static void CL_CALLBACK on_read(cl_event event, cl_int status, void *data) {
  printf("%d\n", ((int *)data)[0]);
  has_arrived = 1;
}

static void callback_flag(void) {
  cl_event read;
  clEnqueueReadBuffer(queue, buffer, CL_FALSE, 0, BYTES, back, 0, NULL, &read);
  clSetEventCallback(read, CL_COMPLETE, on_read, back);
  clFlush(queue);
  while (fixed && !has_arrived) {}
  printf("%d\n", back[3]);  // host-race
}

static void CL_CALLBACK open_gate(cl_event event, cl_int status, void *gate) {
  clSetUserEventStatus((cl_event)gate, CL_COMPLETE);
}

static void gate_behind_itself(void) {
  cl_event gate = clCreateUserEvent(context, NULL), marker;
  clEnqueueMarkerWithWaitList(queue, 1, &gate, NULL);
  clEnqueueMarkerWithWaitList(fixed ? other_queue : queue, 0, NULL, &marker);
  clSetEventCallback(marker, CL_COMPLETE, open_gate, gate);
  clFinish(queue);  // deadlock
}

static void gate_never_opened(void) {
  cl_event gate = clCreateUserEvent(context, NULL);  // deadlock
  clEnqueueReadBuffer(queue, buffer, CL_FALSE, 0, BYTES, back, 1, &gate, NULL);
  if (fixed) clSetUserEventStatus(gate, CL_COMPLETE);
}

static void map_not_awaited(void) {
  int *mapped = clEnqueueMapBuffer(queue, buffer, CL_FALSE, CL_MAP_READ, 0, BYTES, NO_EVENTS, NULL);
  if (fixed) clFinish(queue);
  printf("%d\n", mapped[0]);  // host-race
}

static void use_after_unmap(void) {
  int *mapped = clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ, 0, BYTES, NO_EVENTS, NULL);
  if (!fixed) clEnqueueUnmapMemObject(queue, buffer, mapped, NO_EVENTS);
  printf("%d\n", mapped[0]);  // api-misuse
}

static void write_through_read_mapping(void) {
  int *mapped = clEnqueueMapBuffer(queue, buffer, CL_TRUE, fixed ? CL_MAP_WRITE : CL_MAP_READ, 0, BYTES, NO_EVENTS, NULL);
  mapped[0] = 1;  // api-misuse
}

static void launch_while_mapped(void) {
  int *mapped = clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_WRITE, 0, BYTES, NO_EVENTS, NULL);  // api-misuse
  if (fixed) clEnqueueUnmapMemObject(queue, buffer, mapped, NO_EVENTS);
  launch(queue, kernel_on("increment", buffer));
}

static void host_pointer_not_refreshed(void) {
  cl_mem shared = buffer_of(CL_MEM_USE_HOST_PTR);
  launch(queue, kernel_on("increment", shared));
  clFinish(queue);
  if (fixed) clEnqueueReadBuffer(queue, shared, CL_TRUE, 0, BYTES, host, NO_EVENTS);
  printf("%d\n", host[1]);  // api-misuse
}

static void host_pointer_not_uploaded(void) {
  cl_mem shared = buffer_of(CL_MEM_USE_HOST_PTR);
  host[1] = 5;  // api-misuse
  if (fixed) clEnqueueWriteBuffer(queue, shared, CL_TRUE, 0, BYTES, host, NO_EVENTS);
  launch(queue, kernel_on("increment", shared));
}

static void argument_released(void) {
  cl_kernel increment = kernel_on("increment", buffer);
  if (!fixed) clReleaseMemObject(buffer);  // api-misuse
  launch(queue, increment);
  if (fixed) clReleaseMemObject(buffer);
}

static void svm_freed_early(void) {
  int *svm = clSVMAlloc(context, CL_MEM_READ_WRITE, BYTES, 0);
  cl_kernel number = clCreateKernel(program, "number", NULL);
  clSetKernelArgSVMPointer(number, 0, svm);
  launch(queue, number);
  if (fixed) clEnqueueSVMFree(queue, 1, (void **)&svm, NULL, NULL, NO_EVENTS);
  if (!fixed) clSVMFree(context, svm);  // host-race
}

static void profiled_too_early(void) {
  cl_event read;
  cl_ulong start, end;
  clEnqueueReadBuffer(other_queue, buffer, fixed, 0, BYTES, back, 0, NULL, &read);
  clGetEventProfilingInfo(read, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL);  // api-misuse
  clGetEventProfilingInfo(read, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL);
  if (fixed) assert(end > start);
}

static void unset_scalar(void) {
  cl_kernel alternate = kernel_on("alternate", buffer);
  int first;
  if (fixed) first = 1;
  global = N / 2;
  clSetKernelArg(alternate, 1, sizeof first, &first);  // uninitialized
  launch(queue, alternate);
}

static void giving_up(void) {
  cl_kernel kernel = clCreateKernel(program, "faster_increment", NULL);  // api-misuse
  if (kernel == NULL && !fixed) {
    puts("no such kernel");
    clReleaseMemObject(buffer);
    exit(0);
  }
  if (kernel == NULL) launch(queue, kernel_on("increment", buffer));
}

static void failed_launch_skipped(void) {
  cl_kernel increment = kernel_on("increment", buffer);
  size_t local = 4096;
  while (clEnqueueNDRangeKernel(queue, increment, 1, NULL, &global, &local, NO_EVENTS) != CL_SUCCESS) {  // api-misuse
    if (!fixed) break;
    local /= 2;
  }
  clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, BYTES, back, NO_EVENTS);
}

static void overwritten_upload(void) {
  clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, BYTES, host, NO_EVENTS);  // lost-write
  clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, BYTES / 2, host, NO_EVENTS);
  clEnqueueWriteBuffer(queue, buffer, CL_TRUE, BYTES / 2, BYTES / 2 - fixed, host, NO_EVENTS);
}

static void interop(void) { clGetExtensionFunctionAddress("clCreateCommandBufferKHR"); }

#define SCENARIO(name) if (strcmp(argv[1], #name) == 0) name()

int main(int argc, char **argv) {
  fixed = argc > 2;
  set_up();
  buffer = buffer_of(CL_MEM_COPY_HOST_PTR);
  SCENARIO(out_of_order);
  SCENARIO(marker_is_no_barrier);
  SCENARIO(halves);
  SCENARIO(interleaved_kernels);
  SCENARIO(source_freed_early);
  SCENARIO(source_on_the_stack);
  SCENARIO(polling);
  SCENARIO(callback_flag);
  SCENARIO(gate_behind_itself);
  SCENARIO(gate_never_opened);
  SCENARIO(map_not_awaited);
  SCENARIO(use_after_unmap);
  SCENARIO(write_through_read_mapping);
  SCENARIO(launch_while_mapped);
  SCENARIO(host_pointer_not_refreshed);
  SCENARIO(host_pointer_not_uploaded);
  SCENARIO(argument_released);
  SCENARIO(svm_freed_early);
  SCENARIO(profiled_too_early);
  SCENARIO(unset_scalar);
  SCENARIO(giving_up);
  SCENARIO(failed_launch_skipped);
  SCENARIO(overwritten_upload);
  SCENARIO(interop);
  return 0;
}
