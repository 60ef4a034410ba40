// Arguments: the producer's name, the pipe's capacity, and the number of consumers. There are 256 producers.
#include <CL/cl.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  const char *source = "#include \"kernels.cl\"\n";
  size_t producers = 256, consumers = atoi(argv[3]), local = 32;
  cl_device_id device;
  clGetDeviceIDs(NULL, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  clBuildProgram(program, 0, NULL, "-cl-std=CL2.0 -I.", NULL, NULL);
  cl_kernel produce = clCreateKernel(program, argv[1], NULL), consume = clCreateKernel(program, "consume", NULL);
  cl_mem link = clCreatePipe(context, 0, sizeof(int), atoi(argv[2]), NULL, NULL);
  cl_mem out = clCreateBuffer(context, 0, consumers * sizeof(int), NULL, NULL);
  clSetKernelArg(produce, 0, sizeof link, &link);
  clSetKernelArg(consume, 0, sizeof link, &link);
  clSetKernelArg(consume, 1, sizeof out, &out);
  clEnqueueNDRangeKernel(queue, produce, 1, NULL, &producers, &local, 0, NULL, NULL);
  clEnqueueNDRangeKernel(queue, consume, 1, NULL, &consumers, NULL, 0, NULL, NULL);
  return clFinish(queue);
}
