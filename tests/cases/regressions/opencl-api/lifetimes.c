// What must still exist, or be named, when a command runs.
// The first argument names a scenario. With a second one, `fixed` is set, and the scenario is free of its fault.
#include "setup.h"

static int fixed;
static int back[N];
static cl_mem buffer;

static cl_kernel kernel_from(const char *source) {
  cl_program own = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  clBuildProgram(own, 0, NULL, "-cl-std=CL2.0", NULL, NULL);
  return clCreateKernel(own, "k", NULL);
}

static void host_memory_freed(void) {
  int *memory = malloc(BYTES);
  cl_mem shared = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, BYTES, memory, NULL);
  if (!fixed) free(memory);
  clEnqueueWriteBuffer(queue, shared, CL_TRUE, 0, BYTES, host, NO_EVENTS);  // api-misuse
}

static void two_buffers_on_one_array(void) {
  cl_kernel copy = kernel_from("kernel void k(global int *to, global int *from) { *to = from[1]; }");
  cl_mem to = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, BYTES, fixed ? back : host, NULL);
  cl_mem from = buffer_of(CL_MEM_USE_HOST_PTR);
  clEnqueueWriteBuffer(queue, to, CL_TRUE, 0, 8, (int[]){1, 2}, NO_EVENTS);
  clSetKernelArg(copy, 0, sizeof to, &to);
  clSetKernelArg(copy, 1, sizeof from, &from);
  clEnqueueTask(queue, copy, NO_EVENTS);  // api-misuse
}

static void stale_unless_overwritten(void) {
  cl_mem shared = buffer_of(CL_MEM_USE_HOST_PTR);
  launch_with_event(queue, kernel_on("increment", shared));
  clFinish(queue);
  if (fixed || rand() != 0) host[1] = 0;
  printf("%d\n", host[1]);  // api-misuse
}

static void mapped_and_released(void) {
  int *mapped = clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ, 0, BYTES, NO_EVENTS, NULL);
  if (!fixed) clReleaseMemObject(buffer);
  printf("%d\n", mapped[0]);  // api-misuse
}

static void unmapped_under_a_transfer(void) {
  cl_mem target = clCreateBuffer(context, 0, BYTES, NULL, NULL);
  int *pinned = clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ, 0, BYTES, NO_EVENTS, NULL);
  clEnqueueWriteBuffer(fixed ? queue : other_queue, target, CL_FALSE, 0, BYTES, pinned, NO_EVENTS);
  clEnqueueUnmapMemObject(queue, buffer, pinned, NO_EVENTS);  // host-race
}

static void migrated_under_a_kernel(void) {
  launch_with_event(queue, kernel_on("increment", buffer));
  clEnqueueMigrateMemObjects(fixed ? queue : other_queue, 1, &buffer, 0, NO_EVENTS);  // host-race
}

static void released_behind_a_gate(void) {
  cl_event gate = clCreateUserEvent(context, NULL);
  clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, BYTES, host, 1, &gate, NULL);
  if (!fixed) clReleaseMemObject(buffer);  // api-misuse
  clSetUserEventStatus(gate, CL_COMPLETE);
  if (fixed) clReleaseMemObject(buffer);
}

static cl_mem new_image(size_t width) {
  return clCreateImage2D(context, CL_MEM_COPY_HOST_PTR, &(cl_image_format){CL_R, CL_FLOAT}, width, 1, 0, back, NULL);
}

static void sampler_released(void) {
  cl_mem image = new_image(4);
  cl_sampler sampler = clCreateSampler(context, CL_FALSE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST, NULL);
  cl_kernel sample = kernel_on("sample", buffer);
  clSetKernelArg(sample, 1, sizeof image, &image);
  clSetKernelArg(sample, 2, sizeof sampler, &sampler);
  if (!fixed) clReleaseSampler(sampler);
  clEnqueueTask(queue, sample, NO_EVENTS);  // api-misuse
}

static void image_filtered_in_place(void) {
  cl_kernel copy = kernel_from("kernel void k(read_only image2d_t from, write_only image2d_t to) {"
                               "  write_imagef(to, (int2)(0), read_imagef(from, (int2)(0))); }");
  cl_mem from = new_image(1), to = fixed ? new_image(1) : from;
  clSetKernelArg(copy, 0, sizeof from, &from);
  clSetKernelArg(copy, 1, sizeof to, &to);
  clEnqueueTask(queue, copy, NO_EVENTS);  // api-misuse
}

static void svm_not_named(void) {
  cl_kernel follow = kernel_from("kernel void k(global int *global *table) { **table = 1; }");
  int *leaf = clSVMAlloc(context, 0, BYTES, 0), **table = clSVMAlloc(context, 0, 8, 0);
  clEnqueueSVMMemcpy(queue, CL_TRUE, table, &leaf, 8, NO_EVENTS);
  clSetKernelArgSVMPointer(follow, 0, table);
  if (fixed) clSetKernelExecInfo(follow, CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof leaf, &leaf);
  clEnqueueTask(queue, follow, NO_EVENTS);  // api-misuse
}

static void svm_partly_mapped(void) {
  int *svm = clSVMAlloc(context, 0, 2 * BYTES, 0);
  cl_kernel number = clCreateKernel(program, "number", NULL);
  clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_WRITE, svm + N, BYTES, NO_EVENTS);  // api-misuse
  if (fixed) clEnqueueSVMUnmap(queue, svm + N, NO_EVENTS);
  clSetKernelArgSVMPointer(number, 0, svm);
  launch_with_event(queue, number);
}

static void svm_of_another_context(void) {
  cl_context own = fixed ? context : clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  clEnqueueSVMMemcpy(queue, CL_TRUE, clSVMAlloc(own, 0, BYTES, 0), host, BYTES, NO_EVENTS);  // api-misuse
}

#define SCENARIO(name) if (strcmp(argv[1], #name) == 0) name()

int main(int argc, char **argv) {
  fixed = argc > 2;
  set_up();
  buffer = buffer_of(CL_MEM_COPY_HOST_PTR);
  SCENARIO(host_memory_freed);
  SCENARIO(two_buffers_on_one_array);
  SCENARIO(stale_unless_overwritten);
  SCENARIO(mapped_and_released);
  SCENARIO(unmapped_under_a_transfer);
  SCENARIO(migrated_under_a_kernel);
  SCENARIO(released_behind_a_gate);
  SCENARIO(sampler_released);
  SCENARIO(image_filtered_in_place);
  SCENARIO(svm_not_named);
  SCENARIO(svm_partly_mapped);
  SCENARIO(svm_of_another_context);
  return 0;
}
