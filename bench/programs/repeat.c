/* Launches a kernel as often as argv says, each time with another scalar argument. */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <stdlib.h>

static const char *source =
    "kernel void set_row(global int *table, int row) { table[row * 64 + get_global_id(0)] = row; }";

int main(int argc, char **argv) {
  const cl_int rows = argc > 1 ? atoi(argv[1]) : 1;
  const size_t columns = 64;
  cl_context context = clCreateContextFromType(NULL, CL_DEVICE_TYPE_ALL, NULL, NULL, NULL);
  cl_device_id device;
  clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof device, &device, NULL);
  cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  clBuildProgram(program, 0, NULL, "", NULL, NULL);
  cl_kernel kernel = clCreateKernel(program, "set_row", NULL);
  cl_mem table = clCreateBuffer(context, CL_MEM_WRITE_ONLY, rows * columns * sizeof(cl_int), NULL, NULL);
  clSetKernelArg(kernel, 0, sizeof table, &table);
  for (cl_int row = 0; row < rows; row++) {
    clSetKernelArg(kernel, 1, sizeof row, &row);
    clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &columns, &columns, 0, NULL, NULL);
  }
  clFinish(queue);
  clReleaseMemObject(table);
  clReleaseKernel(kernel);
  clReleaseProgram(program);
  clReleaseCommandQueue(queue);
  clReleaseContext(context);
  return 0;
}
