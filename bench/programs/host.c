/* Launches one kernel of kernels.cl over 2^20 work-items: host reduce|matmul|scatter */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SIDE = 1024, COUNT = SIDE * SIDE, DEPTH = 16 };

static void must(cl_int status) {
  if (status == CL_SUCCESS) return;
  fprintf(stderr, "OpenCL error %d\n", status);
  exit(1);
}

static void shuffle(cl_int *values) {
  cl_uint state = 1;
  for (int i = COUNT - 1; i > 0; i--) {
    state = state * 1664525u + 1013904223u;
    const int j = (state >> 8) % (i + 1), kept = values[i];
    values[i] = values[j];
    values[j] = kept;
  }
}

int main(int argc, char **argv) {
  static char text[4096];
  const char *source = text;
  FILE *file = fopen("kernels.cl", "r");
  if (argc != 2 || file == NULL || fread(text, 1, sizeof text - 1, file) == 0) return 2;
  fclose(file);

  cl_int *values = malloc(COUNT * sizeof *values);
  for (int i = 0; i < COUNT; i++) values[i] = i;
  if (strcmp(argv[1], "scatter") == 0) shuffle(values);

  cl_platform_id platform;
  cl_device_id device;
  must(clGetPlatformIDs(1, &platform, NULL));
  must(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  must(clBuildProgram(program, 1, &device, "", NULL, NULL));
  cl_kernel kernel = clCreateKernel(program, argv[1], NULL);
  cl_mem in = clCreateBuffer(context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, COUNT * sizeof *values, values, NULL);
  cl_mem out = clCreateBuffer(context, CL_MEM_WRITE_ONLY, COUNT * sizeof *values, NULL, NULL);
  const int is_matrix = strcmp(argv[1], "matmul") == 0;
  const cl_int n = is_matrix ? DEPTH : COUNT;
  must(clSetKernelArg(kernel, 0, sizeof in, &in));
  must(clSetKernelArg(kernel, 1, sizeof out, &out));
  must(clSetKernelArg(kernel, 2, sizeof n, &n));

  const size_t global[] = {is_matrix ? SIDE : COUNT, SIDE}, local[] = {is_matrix ? 16 : 256, 16};
  must(clEnqueueNDRangeKernel(queue, kernel, is_matrix ? 2 : 1, NULL, global, local, 0, NULL, NULL));
  must(clEnqueueReadBuffer(queue, out, CL_TRUE, 0, COUNT * sizeof *values, values, 0, NULL, NULL));
  printf("%d\n", values[0]);

  clReleaseMemObject(in);
  clReleaseMemObject(out);
  clReleaseKernel(kernel);
  clReleaseProgram(program);
  clReleaseCommandQueue(queue);
  clReleaseContext(context);
  free(values);
  return 0;
}
