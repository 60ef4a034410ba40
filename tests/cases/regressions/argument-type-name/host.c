// Argument: any, to build the program with the typedef.
#include <CL/cl.h>
#include <assert.h>
#include <string.h>

int main(int argc, char **argv) {
  const char *source = argc > 1 ? "typedef float real; kernel void k(global real *a) {}" : "kernel void k(global float *a) {}";
  cl_device_id device;
  clGetDeviceIDs(NULL, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  clBuildProgram(program, 0, NULL, "-cl-kernel-arg-info", NULL, NULL);
  char name[32];
  clGetKernelArgInfo(clCreateKernel(program, "k", NULL), 0, CL_KERNEL_ARG_TYPE_NAME, sizeof name, name, NULL);
  assert(strcmp(name, argc > 1 ? "real*" : "float*") == 0);
  return 0;
}
