#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

enum { COUNT = 1 << 17 };

int main(int argc, char **argv) {
  static char text[4096];
  static int to[COUNT];
  static float data[COUNT];
  const char *source = text;
  fread(text, 1, sizeof text - 1, fopen("scatter.cl", "r"));
  for (int i = 0; i < COUNT; i++) data[i] = rand() / (float)RAND_MAX;
  for (int i = 0; i < COUNT; i++) to[i] = i;
  for (unsigned i = COUNT - 1, state = 1; i > 0; i--) {
    state = state * 1664525u + 1013904223u;
    const int j = (state >> 8) % (i + 1), kept = to[i];
    to[i] = to[j];
    to[j] = kept;
  }

  cl_device_id device;
  clGetDeviceIDs(NULL, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  clBuildProgram(program, 1, &device, "", NULL, NULL);
  cl_kernel kernel = clCreateKernel(program, argv[1], NULL);
  cl_mem buffers[] = {clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof to, to, NULL),
                      clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof data, data, NULL),
                      clCreateBuffer(context, CL_MEM_WRITE_ONLY, sizeof data, NULL, NULL)};
  for (int i = 0; i < 3; i++) clSetKernelArg(kernel, i, sizeof(cl_mem), &buffers[i]);
  const size_t global = COUNT, local = 256;
  clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global, &local, 0, NULL, NULL);
  return clFinish(queue);
}
