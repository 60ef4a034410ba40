// One context with an in-order queue, a second one, an out-of-order one, and the kernels of kernels.cl.
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define N 64
#define BYTES (N * sizeof(int))
#define NO_EVENTS 0, NULL, NULL

static cl_platform_id platform;
static cl_device_id device;
static cl_context context;
static cl_command_queue queue, other_queue, loose_queue;
static cl_program program;
static cl_int err;
static int host[N];
static size_t global = N;

static cl_program load(const char *path) {
  static char text[4096];
  const char *source = text;
  FILE *file = fopen(path, "r");
  size_t length = fread(text, 1, sizeof text, file);
  fclose(file);
  return clCreateProgramWithSource(context, 1, &source, &length, NULL);
}

static void set_up(void) {
  clGetPlatformIDs(1, &platform, NULL);
  clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
  context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  queue = clCreateCommandQueue(context, device, 0, NULL);
  other_queue = clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE, NULL);
  loose_queue = clCreateCommandQueue(context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, NULL);
  program = load("kernels.cl");
  clBuildProgram(program, 0, NULL, NULL, NULL, NULL);
  for (int i = 0; i < N; i++) host[i] = i;
}

static cl_mem buffer_of(cl_mem_flags flags) { return clCreateBuffer(context, flags, BYTES, host, NULL); }

static cl_event launch_with_event(cl_command_queue on, cl_kernel kernel) {
  cl_event event;
  clEnqueueNDRangeKernel(on, kernel, 1, NULL, &global, NULL, 0, NULL, &event);
  return event;
}

static cl_kernel kernel_on(const char *name, cl_mem buffer) {
  cl_kernel kernel = clCreateKernel(program, name, NULL);
  clSetKernelArg(kernel, 0, sizeof buffer, &buffer);
  return kernel;
}
