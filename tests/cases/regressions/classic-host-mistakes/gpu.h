// A small wrapper of the kind that applications write for themselves.
#define CL_TARGET_OPENCL_VERSION 200
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <assert.h>
#include <math.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define SOURCE(...) #__VA_ARGS__
#define OK(call) do { cl_int e_ = (call); if (e_) { fprintf(stderr, "%s: %d\n", #call, e_); exit(1); } } while (0)
#define ARG(x) sizeof(x), (const void *)&(x)
#define END ((size_t)0)

static struct { cl_device_id device; cl_context context; cl_command_queue queue; cl_program program; } gpu;

static void gpu_open(const char *source, const char *options) {
  OK(clGetDeviceIDs(NULL, CL_DEVICE_TYPE_DEFAULT, 1, &gpu.device, NULL));
  gpu.context = clCreateContext(NULL, 1, &gpu.device, NULL, NULL, NULL);
  gpu.queue = clCreateCommandQueue(gpu.context, gpu.device, CL_QUEUE_PROFILING_ENABLE, NULL);
  gpu.program = clCreateProgramWithSource(gpu.context, 1, &source, NULL, NULL);
  OK(clBuildProgram(gpu.program, 0, NULL, options, NULL, NULL));
}

static cl_mem gpu_buffer(size_t bytes, void *data) {
  return clCreateBuffer(gpu.context, data ? CL_MEM_COPY_HOST_PTR : 0, bytes, data, NULL);
}

static void gpu_read(cl_mem buffer, size_t bytes, void *data) {
  OK(clEnqueueReadBuffer(gpu.queue, buffer, CL_TRUE, 0, bytes, data, 0, NULL, NULL));
}

static void gpu_write(cl_mem buffer, size_t bytes, const void *data) {
  OK(clEnqueueWriteBuffer(gpu.queue, buffer, CL_TRUE, 0, bytes, data, 0, NULL, NULL));
}

// The arguments are pairs of a size and a pointer, up to END.
static void gpu_run(const char *name, size_t global, size_t local, ...) {
  cl_kernel kernel = clCreateKernel(gpu.program, name, NULL);
  va_list list;
  va_start(list, local);
  cl_uint index = 0;
  for (size_t size; (size = va_arg(list, size_t)) != END;) OK(clSetKernelArg(kernel, index++, size, va_arg(list, void *)));
  va_end(list);
  OK(clEnqueueNDRangeKernel(gpu.queue, kernel, 1, NULL, &global, local ? &local : NULL, 0, NULL, NULL));
  clReleaseKernel(kernel);
}
