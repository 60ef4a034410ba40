// The set-up that the lessons' hosts share. Any failure ends the program.
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

static cl_context context;
static cl_command_queue queue;
static cl_program program;

static void check(cl_int status) {
  if (status == CL_SUCCESS) return;
  fprintf(stderr, "OpenCL error %d\n", status);
  exit(1);
}

// Opens the first device, and builds the kernels of a file for it.
static void start(const char* path, const char* options) {
  static char text[4096];
  FILE* file = fopen(path, "r");
  if (file == NULL) {
    perror(path);
    exit(1);
  }
  size_t length = fread(text, 1, sizeof text, file);
  fclose(file);

  cl_platform_id platform;
  cl_device_id device;
  cl_int status;
  const char* source = text;
  check(clGetPlatformIDs(1, &platform, NULL));
  check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
  context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
  check(status);
  queue = clCreateCommandQueueWithProperties(context, device, NULL, &status);
  check(status);
  program = clCreateProgramWithSource(context, 1, &source, &length, &status);
  check(status);
  check(clBuildProgram(program, 1, &device, options, NULL, NULL));
}

// Enqueues one work-item of a kernel that takes two buffers or pipes, or one and an int.
static void run(const char* name, cl_mem first, size_t second_size, const void* second) {
  const size_t one = 1;
  cl_int status;
  cl_kernel kernel = clCreateKernel(program, name, &status);
  check(status);
  check(clSetKernelArg(kernel, 0, sizeof first, &first));
  check(clSetKernelArg(kernel, 1, second_size, second));
  check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, &one, 0, NULL, NULL));
  check(clReleaseKernel(kernel));
}

static void stop(void) {
  check(clFinish(queue));
  check(clReleaseProgram(program));
  check(clReleaseCommandQueue(queue));
  check(clReleaseContext(context));
}
