// One launch of many writes an index through a pointer in a struct argument.
#include "../classic-host-mistakes/gpu.h"

int main(void) {
  gpu_open(SOURCE(typedef struct { global int *index; } Job;
                  kernel void step(Job job, int t) { if (t == 50) *job.index = VALUE; }),
           BUG ? "-cl-std=CL2.0 -DVALUE=4" : "-cl-std=CL2.0 -DVALUE=3");
  int *index = clSVMAlloc(gpu.context, 0, 4, 0), zero = 0, table[4];
  clEnqueueSVMMemFill(gpu.queue, index, &zero, 4, 4, 0, NULL, NULL);
  cl_kernel step = clCreateKernel(gpu.program, "step", NULL);
  clSetKernelArg(step, 0, ARG(index));
  clSetKernelExecInfo(step, CL_KERNEL_EXEC_INFO_SVM_PTRS, ARG(index));
  for (int t = 0; t < 60; t++) {
    clSetKernelArg(step, 1, ARG(t));
    clEnqueueTask(gpu.queue, step, 0, NULL, NULL);
  }
  clEnqueueSVMMap(gpu.queue, CL_TRUE, CL_MAP_READ, index, 4, 0, NULL, NULL);
  table[*index] = 1;
}
