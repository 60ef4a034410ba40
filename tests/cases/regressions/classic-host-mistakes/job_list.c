// A list of jobs is freed node by node, and each node is read after it is freed.
#include "gpu.h"

struct job { struct job *next; cl_event done; int result[8]; };
int main(void) {
  struct job *jobs = NULL;
  gpu_open(SOURCE(kernel void set(global int *a, int v) { a[get_global_id(0)] = v; }), "");
  cl_mem d = gpu_buffer(32, NULL);
  for (int i = 0; i < 300; i++) {
    struct job *job = malloc(sizeof *job);
    job->next = jobs, jobs = job;
    gpu_run("set", 8, 0, ARG(d), ARG(i), END);
    clEnqueueReadBuffer(gpu.queue, d, CL_FALSE, 0, 32, job->result, 0, NULL, &job->done);
  }
  for (struct job *job = jobs, *next; job; job = BUG ? job->next : next) {
    clWaitForEvents(1, &job->done);
    if (job->result[0] < 0) puts("negative");
    next = job->next;
    free(job);
  }
}
