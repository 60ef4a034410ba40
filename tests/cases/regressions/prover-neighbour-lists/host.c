#include <CL/cl.h>
#include <stdio.h>

#define BOXES 300

struct Box {
  int count;
  int neighbours[5];
};

static struct Box boxes[BOXES];
static int weights[BOXES];
static char text[4096];

int main(void) {
  for (int i = 0; i < BOXES; i++) {
    boxes[i].count = i % 6;
    for (int k = 0; k < 5; k++) boxes[i].neighbours[k] = k < boxes[i].count ? (i * 7 + k) % BOXES : -1;
  }
  boxes[211].count += EXTRA;

  FILE* file = fopen("kernel.cl", "r");
  fread(text, 1, sizeof text - 1, file);
  fclose(file);
  const char* source = text;
  cl_platform_id platform;
  cl_device_id device;
  clGetPlatformIDs(1, &platform, NULL);
  clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 1, &device, NULL);
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  clBuildProgram(program, 1, &device, NULL, NULL, NULL);
  cl_kernel kernel = clCreateKernel(program, "gather", NULL);
  cl_mem buffers[] = {clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof boxes, boxes, NULL),
                      clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof weights, weights, NULL),
                      clCreateBuffer(context, CL_MEM_WRITE_ONLY, sizeof weights, NULL, NULL)};
  for (int i = 0; i < 3; i++) clSetKernelArg(kernel, i, sizeof(cl_mem), &buffers[i]);
  size_t global = BOXES, local = 4;
  clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global, &local, 0, NULL, NULL);
  return clFinish(queue);
}
