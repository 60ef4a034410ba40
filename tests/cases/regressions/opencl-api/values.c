// What valid calls compute and answer. It also runs on a driver.
#include "setup.h"

static int back[N];
static size_t zero[3] = {0, 0, 0};

static void read_back(cl_mem buffer) { clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, BYTES, back, NO_EVENTS); }

static void buffers(void) {
  cl_mem buffer = buffer_of(CL_MEM_COPY_HOST_PTR), parent;
  cl_buffer_region second_half = {BYTES / 2, BYTES / 2};
  cl_mem half = clCreateSubBuffer(buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &second_half, NULL);
  int pattern[2] = {-1, -2};
  size_t corner[3] = {4, 1, 0}, tile[3] = {8, 2, 1};

  clEnqueueReadBufferRect(queue, buffer, CL_TRUE, corner, zero, tile, 32, 0, 0, 0, back, NO_EVENTS);
  assert(back[0] == 9 && back[1] == 10 && back[2] == 17 && back[3] == 18);
  clEnqueueFillBuffer(queue, half, pattern, sizeof pattern, 8, 16, NO_EVENTS);
  pattern[0] = 5;
  clEnqueueCopyBuffer(queue, half, buffer, 4, 0, 8, NO_EVENTS);
  int *mapped = clEnqueueMapBuffer(queue, half, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 16, 12, NO_EVENTS, NULL);
  assert(mapped[1] == -2 && mapped[2] == 38);
  mapped[2] = 99;
  clEnqueueUnmapMemObject(queue, half, mapped, NO_EVENTS);
  read_back(buffer);
  assert(back[0] == 33 && back[1] == -1 && back[34] == -1 && back[37] == -2 && back[38] == 99);

  clReleaseMemObject(buffer);
  clGetMemObjectInfo(half, CL_MEM_ASSOCIATED_MEMOBJECT, sizeof parent, &parent, NULL);
  read_back(parent);
  assert(back[38] == 99);
}

static void images(void) {
  const cl_image_format bytes = {CL_BGRA, CL_UNORM_INT8};
  unsigned char texels[2][4] = {{0, 51, 255, 102}, {1, 2, 3, 4}}, copy[2][4];
  cl_mem image = clCreateImage2D(context, CL_MEM_COPY_HOST_PTR, &bytes, 2, 1, 0, texels, NULL);
  cl_mem out = clCreateBuffer(context, 0, 32, NULL, NULL);
  cl_sampler sampler = clCreateSampler(context, CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST, NULL);
  cl_kernel sample = kernel_on("sample", out);
  size_t both[3] = {2, 1, 1}, second[3] = {1, 0, 0}, one[3] = {1, 1, 1}, pitch;
  float seen[8], colour[4] = {2.0f, 0.2f, -1.0f, 1.0f};

  clSetKernelArg(sample, 1, sizeof image, &image);
  clSetKernelArg(sample, 2, sizeof sampler, &sampler);
  clEnqueueNDRangeKernel(queue, sample, 1, NULL, both, both, NO_EVENTS);
  clEnqueueReadBuffer(queue, out, CL_TRUE, 0, sizeof seen, seen, NO_EVENTS);
  assert(seen[0] == 1.0f && seen[2] == 0.0f && seen[1] > 0.199f && seen[1] < 0.201f);
  clEnqueueReadImage(queue, image, CL_TRUE, zero, both, 0, 0, copy, NO_EVENTS);
  assert(memcmp(copy, texels, sizeof copy) == 0);
  clEnqueueFillImage(queue, image, colour, second, one, NO_EVENTS);
  unsigned char *mapped = clEnqueueMapImage(queue, image, CL_TRUE, CL_MAP_READ, zero, both, &pitch, NULL, NO_EVENTS, NULL);
  assert(mapped[1] == 51 && mapped[4] == 0 && mapped[5] == 51 && mapped[6] == 255);
  clEnqueueUnmapMemObject(queue, image, mapped, NO_EVENTS);
}

static cl_program from_text(const char *text) { return clCreateProgramWithSource(context, 1, &text, NULL, NULL); }

static void linking_and_binaries(void) {
  cl_program header = from_text("int offset(void);\n"), units[2] = {
      from_text("int offset(void) { return STEP; }\n"),
      from_text("#include \"offset.h\"\nkernel void add(global int *a) { a[get_global_id(0)] += offset() * STEP; }\n")};
  const char *name = "offset.h";
  clCompileProgram(units[0], 0, NULL, "-DSTEP=3", 0, NULL, NULL, NULL, NULL);
  clCompileProgram(units[1], 0, NULL, "-D STEP=10", 1, &header, &name, NULL, NULL);
  cl_program linked = clLinkProgram(context, 0, NULL, NULL, 2, units, NULL, NULL, NULL);

  size_t size;
  clGetProgramInfo(linked, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL);
  unsigned char *binary = malloc(size);
  clGetProgramInfo(linked, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL);
  cl_program loaded = clCreateProgramWithBinary(context, 1, &device, &size, (const unsigned char **)&binary, NULL, NULL);
  clBuildProgram(loaded, 0, NULL, NULL, NULL, NULL);
  cl_mem buffer = buffer_of(CL_MEM_COPY_HOST_PTR);
  cl_kernel add;
  clCreateKernelsInProgram(loaded, 1, &add, NULL);
  clSetKernelArg(add, 0, sizeof buffer, &buffer);
  clEnqueueNDRangeKernel(queue, add, 1, NULL, &global, NULL, NO_EVENTS);
  read_back(buffer);
  assert(back[5] == 35);
}

static void held_commands(void) {
  cl_mem buffer = clCreateBuffer(context, 0, BYTES, NULL, NULL);
  cl_kernel alternate = kernel_on("alternate", buffer);
  cl_event gate = clCreateUserEvent(context, NULL), written;
  cl_int first = 1, status;
  size_t four = 4;
  clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, BYTES, host, 1, &gate, &written);
  clSetKernelArg(alternate, 1, sizeof first, &first);
  clEnqueueNDRangeKernel(queue, alternate, 1, NULL, &four, NULL, NO_EVENTS);
  first = 0;
  clSetKernelArg(alternate, 1, sizeof first, &first);
  clGetEventInfo(written, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
  assert(status > CL_RUNNING);
  host[0] = 42;
  clSetUserEventStatus(gate, CL_COMPLETE);
  read_back(buffer);
  assert(back[0] == 42 && back[1] == 7 && back[2] == 2);
}

static void queries(void) {
  cl_kernel fixed = clCreateKernel(program, "fixed", NULL);
  char name[16];
  size_t sizes[3], length;
  cl_uint count;
  clGetKernelInfo(fixed, CL_KERNEL_FUNCTION_NAME, sizeof name, name, &length);
  assert(length == 6 && strcmp(name, "fixed") == 0);
  clGetKernelWorkGroupInfo(fixed, device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof sizes, sizes, NULL);
  assert(sizes[0] == 8 && sizes[2] == 1);
  clRetainKernel(fixed);
  clGetKernelInfo(fixed, CL_KERNEL_REFERENCE_COUNT, sizeof count, &count, NULL);
  assert(count == 2);
}

int main(void) {
  set_up();
  buffers();
  images();
#ifndef WITHOUT_BINARIES
  linking_and_binaries();
#endif
  held_commands();
  queries();
  return 0;
}
