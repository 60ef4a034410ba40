// Argument: the element that the host reads.
#include <CL/cl.h>
#include <stdlib.h>

static int data[4096];

int main(int argc, char **argv) {
  const char *source = "kernel void evens(global int *a) { a[2 * get_global_id(0)] = 1; }";
  size_t items = 2048, local = 64;
  cl_device_id device;
  clGetDeviceIDs(NULL, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  clBuildProgram(program, 0, NULL, NULL, NULL, NULL);
  cl_kernel kernel = clCreateKernel(program, "evens", NULL);
  cl_mem buffer = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, sizeof data, data, NULL);
  clSetKernelArg(kernel, 0, sizeof buffer, &buffer);
  clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, &local, 0, NULL, NULL);
  if (argc < 3) clFinish(queue);
  int seen = data[atoi(argv[1])];
  clFinish(queue);
  return seen;
}
