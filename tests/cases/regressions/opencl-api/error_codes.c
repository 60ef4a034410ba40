// Each row is a call and the code that the specification gives for it. Compiled with -DSHOW and run on a driver, it
// prints the rows where that driver differs.
#include "setup.h"

#ifdef SHOW
#define GIVES(code, call) do { cl_int got = (call); if (got != (code)) printf("%d: %d\n", __LINE__, got); } while (0)
#else
#define GIVES(code, call) assert((call) == (code))
#endif
#define MAKES(code, call) GIVES(code, ((call), err))

static cl_mem buffer, image;
static size_t zero[3] = {0, 0, 0};

static void platforms(void) {
  cl_uint count;
  char small[2];
  cl_context_properties twice[] = {CL_CONTEXT_PLATFORM, (intptr_t)platform, CL_CONTEXT_PLATFORM, (intptr_t)platform, 0};
  cl_queue_properties flags_without_key[] = {CL_QUEUE_PROFILING_ENABLE, 0, 0};
  GIVES(CL_INVALID_VALUE, clGetPlatformIDs(0, &platform, &count));
  GIVES(CL_INVALID_VALUE, clGetPlatformIDs(1, NULL, NULL));
  GIVES(CL_INVALID_VALUE, clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof small, small, NULL));
  GIVES(CL_INVALID_VALUE, clGetPlatformInfo(platform, CL_DEVICE_NAME, 0, NULL, NULL));
  GIVES(CL_INVALID_DEVICE_TYPE, clGetDeviceIDs(platform, 1 << 20, 0, NULL, &count));
  GIVES(CL_INVALID_DEVICE, clGetDeviceInfo(NULL, CL_DEVICE_NAME, 0, NULL, NULL));
  GIVES(CL_INVALID_VALUE, clGetDeviceInfo(device, CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof count, &count, NULL));
  MAKES(CL_INVALID_VALUE, clCreateContext(NULL, 0, &device, NULL, NULL, &err));
  MAKES(CL_INVALID_VALUE, clCreateContext(NULL, 1, &device, NULL, &count, &err));
  MAKES(CL_INVALID_PROPERTY, clCreateContext(twice, 1, &device, NULL, NULL, &err));
  MAKES(CL_INVALID_CONTEXT, clCreateCommandQueue(NULL, device, 0, &err));
  MAKES(CL_INVALID_VALUE, clCreateCommandQueue(context, device, 1 << 10, &err));
  MAKES(CL_INVALID_VALUE, clCreateCommandQueueWithProperties(context, device, flags_without_key, &err));
  GIVES(CL_INVALID_COMMAND_QUEUE, clFinish(NULL));
}

static void buffers(void) {
  cl_mem read_only = clCreateBuffer(context, CL_MEM_READ_ONLY | CL_MEM_HOST_NO_ACCESS, BYTES, NULL, NULL);
  cl_buffer_region half = {0, BYTES / 2}, empty = {0, 0}, beyond = {128, BYTES}, odd = {4, 4};
  cl_mem part = clCreateSubBuffer(buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &half, NULL);
  MAKES(CL_INVALID_BUFFER_SIZE, clCreateBuffer(context, 0, 0, NULL, &err));
  MAKES(CL_INVALID_BUFFER_SIZE, clCreateBuffer(context, 0, (size_t)1 << 40, NULL, &err));
  MAKES(CL_INVALID_VALUE, clCreateBuffer(context, CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, BYTES, NULL, &err));
  MAKES(CL_INVALID_VALUE, clCreateBuffer(context, CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR, BYTES, host, &err));
  MAKES(CL_INVALID_HOST_PTR, clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, BYTES, NULL, &err));
  MAKES(CL_INVALID_HOST_PTR, clCreateBuffer(context, CL_MEM_READ_WRITE, BYTES, host, &err));
  MAKES(CL_INVALID_MEM_OBJECT, clCreateSubBuffer(part, 0, CL_BUFFER_CREATE_TYPE_REGION, &half, &err));
  MAKES(CL_INVALID_VALUE, clCreateSubBuffer(read_only, CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &half, &err));
  MAKES(CL_INVALID_VALUE, clCreateSubBuffer(read_only, CL_MEM_HOST_READ_ONLY, CL_BUFFER_CREATE_TYPE_REGION, &half, &err));
  MAKES(CL_INVALID_BUFFER_SIZE, clCreateSubBuffer(buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &empty, &err));
  MAKES(CL_INVALID_VALUE, clCreateSubBuffer(buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &beyond, &err));
  MAKES(CL_MISALIGNED_SUB_BUFFER_OFFSET, clCreateSubBuffer(buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &odd, &err));
  GIVES(CL_INVALID_MEM_OBJECT, clReleaseMemObject(NULL));
  GIVES(CL_INVALID_OPERATION, clEnqueueReadBuffer(queue, read_only, CL_TRUE, 0, BYTES, host, NO_EVENTS));
  MAKES(CL_INVALID_OPERATION, clEnqueueMapBuffer(queue, read_only, CL_TRUE, CL_MAP_READ, 0, 4, NO_EVENTS, &err));
  GIVES(CL_MEM_COPY_OVERLAP, clEnqueueCopyBuffer(queue, buffer, part, 4, 0, 8, NO_EVENTS));
}

static void transfers(void) {
  cl_context foreign = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_mem foreign_buffer = clCreateBuffer(foreign, 0, BYTES, NULL, NULL);
  cl_event no_event = NULL;
  size_t tile[3] = {16, 4, 1}, flat[3] = {16, 4, 0}, right[3] = {16, 0, 0}, nudged[3] = {8, 1, 0};
  GIVES(CL_INVALID_VALUE, clEnqueueReadBuffer(queue, buffer, CL_TRUE, 4, BYTES, host, NO_EVENTS));
  GIVES(CL_INVALID_VALUE, clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, BYTES, NULL, NO_EVENTS));
  GIVES(CL_INVALID_MEM_OBJECT, clEnqueueReadBuffer(queue, image, CL_TRUE, 0, 4, host, NO_EVENTS));
  GIVES(CL_INVALID_CONTEXT, clEnqueueWriteBuffer(queue, foreign_buffer, CL_TRUE, 0, BYTES, host, NO_EVENTS));
  GIVES(CL_INVALID_EVENT_WAIT_LIST, clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, BYTES, host, 1, NULL, NULL));
  GIVES(CL_INVALID_EVENT_WAIT_LIST, clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, BYTES, host, 0, &no_event, NULL));
  GIVES(CL_INVALID_EVENT_WAIT_LIST, clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, BYTES, host, 1, &no_event, NULL));
  GIVES(CL_INVALID_VALUE, clEnqueueReadBufferRect(queue, buffer, 1, zero, zero, flat, 0, 0, 0, 0, host, NO_EVENTS));
  GIVES(CL_INVALID_VALUE, clEnqueueReadBufferRect(queue, buffer, 1, zero, zero, tile, 8, 0, 0, 0, host, NO_EVENTS));
  GIVES(CL_INVALID_VALUE, clEnqueueReadBufferRect(queue, buffer, 1, zero, zero, tile, 128, 0, 0, 0, host, NO_EVENTS));
  GIVES(CL_SUCCESS, clEnqueueCopyBufferRect(queue, buffer, buffer, zero, right, tile, 32, 0, 32, 0, NO_EVENTS));
  GIVES(CL_MEM_COPY_OVERLAP, clEnqueueCopyBufferRect(queue, buffer, buffer, zero, nudged, tile, 32, 0, 32, 0, NO_EVENTS));
  GIVES(CL_INVALID_VALUE, clEnqueueFillBuffer(queue, buffer, host, 12, 0, 24, NO_EVENTS));
  GIVES(CL_INVALID_VALUE, clEnqueueFillBuffer(queue, buffer, host, 8, 4, 8, NO_EVENTS));
  MAKES(CL_INVALID_VALUE, clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ, 0, 0, NO_EVENTS, &err));
  GIVES(CL_INVALID_VALUE, clEnqueueUnmapMemObject(queue, buffer, host, NO_EVENTS));
  void *mapped = clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_WRITE, 0, 8, NO_EVENTS, NULL);
  MAKES(CL_INVALID_OPERATION, clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_WRITE, 4, 8, NO_EVENTS, &err));
  GIVES(CL_SUCCESS, clEnqueueUnmapMemObject(queue, buffer, mapped, NO_EVENTS));
}

static void images(void) {
  cl_image_format nonsense = {CL_RGB, CL_FLOAT}, single = {CL_R, CL_FLOAT};
  cl_image_desc no_height = {CL_MEM_OBJECT_IMAGE2D, 4}, pitched = {CL_MEM_OBJECT_IMAGE2D, 4, 4, 0, 0, 64};
  cl_mem floats = clCreateImage2D(context, 0, &single, 4, 4, 0, NULL, NULL);
  size_t whole[3] = {4, 4, 1}, flat[3] = {4, 4, 0}, wide[3] = {5, 4, 1};
  MAKES(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, clCreateImage2D(context, 0, &nonsense, 4, 4, 0, NULL, &err));
  MAKES(CL_INVALID_IMAGE_DESCRIPTOR, clCreateImage(context, 0, &single, NULL, NULL, &err));
  MAKES(CL_INVALID_IMAGE_SIZE, clCreateImage(context, 0, &single, &no_height, NULL, &err));
  MAKES(CL_INVALID_IMAGE_DESCRIPTOR, clCreateImage(context, 0, &single, &pitched, NULL, &err));
  MAKES(CL_INVALID_IMAGE_SIZE, clCreateImage3D(context, 0, &single, 4, 4, 1, 0, 0, NULL, &err));
  MAKES(CL_INVALID_IMAGE_SIZE, clCreateImage3D(context, CL_MEM_COPY_HOST_PTR, &single, 2, 2, 2, 8, 20, host, &err));
  GIVES(CL_INVALID_VALUE, clEnqueueReadImage(queue, image, CL_TRUE, zero, flat, 0, 0, host, NO_EVENTS));
  GIVES(CL_INVALID_VALUE, clEnqueueReadImage(queue, image, CL_TRUE, zero, wide, 0, 0, host, NO_EVENTS));
  GIVES(CL_INVALID_MEM_OBJECT, clEnqueueReadImage(queue, buffer, CL_TRUE, zero, whole, 0, 0, host, NO_EVENTS));
  GIVES(CL_IMAGE_FORMAT_MISMATCH, clEnqueueCopyImage(queue, image, floats, zero, zero, whole, NO_EVENTS));
  GIVES(CL_INVALID_VALUE, clEnqueueCopyImageToBuffer(queue, image, buffer, zero, whole, BYTES - 4, NO_EVENTS));
  MAKES(CL_INVALID_VALUE, clCreateSampler(context, CL_FALSE, CL_ADDRESS_REPEAT, CL_FILTER_NEAREST, &err));
  MAKES(CL_INVALID_VALUE, clCreateSampler(context, CL_FALSE, CL_FILTER_NEAREST, CL_ADDRESS_CLAMP, &err));
}

static void kernels(void) {
  cl_program unbuilt = load("kernels.cl");
  cl_kernel scale = kernel_on("scale", buffer), fixed = kernel_on("fixed", buffer), sample = kernel_on("sample", buffer);
  cl_kernel increment = kernel_on("increment", buffer), room[1];
  size_t sixteen = 16, seven = 7, huge = 1 << 20, last = SIZE_MAX;
  double wide = 1;
  float factor = 2;
  MAKES(CL_INVALID_VALUE, clCreateProgramWithSource(context, 0, NULL, NULL, &err));
  GIVES(CL_INVALID_VALUE, clBuildProgram(unbuilt, 1, NULL, NULL, NULL, NULL));
  GIVES(CL_INVALID_OPERATION, clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
  MAKES(CL_INVALID_OPERATION, clLinkProgram(context, 0, NULL, NULL, 1, &unbuilt, NULL, NULL, &err));
  MAKES(CL_INVALID_PROGRAM_EXECUTABLE, clCreateKernel(unbuilt, "scale", &err));
  MAKES(CL_INVALID_KERNEL_NAME, clCreateKernel(program, "missing", &err));
  GIVES(CL_INVALID_VALUE, clCreateKernelsInProgram(program, 1, room, NULL));
  GIVES(CL_INVALID_ARG_INDEX, clSetKernelArg(scale, 3, sizeof factor, &factor));
  GIVES(CL_INVALID_ARG_SIZE, clSetKernelArg(scale, 1, sizeof wide, &wide));
  GIVES(CL_INVALID_ARG_SIZE, clSetKernelArg(scale, 0, BYTES, &buffer));
  GIVES(CL_INVALID_ARG_VALUE, clSetKernelArg(scale, 1, sizeof factor, NULL));
  GIVES(CL_INVALID_ARG_VALUE, clSetKernelArg(scale, 2, sizeof factor, &factor));
  GIVES(CL_INVALID_ARG_SIZE, clSetKernelArg(scale, 2, 0, NULL));
  GIVES(CL_INVALID_MEM_OBJECT, clSetKernelArg(sample, 1, sizeof buffer, &buffer));
  GIVES(CL_INVALID_SAMPLER, clSetKernelArg(sample, 2, sizeof buffer, &buffer));
  GIVES(CL_INVALID_KERNEL_ARGS, clEnqueueNDRangeKernel(queue, scale, 1, NULL, &global, NULL, NO_EVENTS));
  GIVES(CL_INVALID_WORK_DIMENSION, clEnqueueNDRangeKernel(queue, increment, 0, NULL, &global, NULL, NO_EVENTS));
  GIVES(CL_INVALID_WORK_GROUP_SIZE, clEnqueueNDRangeKernel(queue, increment, 1, NULL, &global, &seven, NO_EVENTS));
  GIVES(CL_INVALID_WORK_GROUP_SIZE, clEnqueueNDRangeKernel(queue, increment, 1, NULL, &huge, &huge, NO_EVENTS));
  GIVES(CL_INVALID_WORK_GROUP_SIZE, clEnqueueNDRangeKernel(queue, fixed, 1, NULL, &global, &sixteen, NO_EVENTS));
  GIVES(CL_INVALID_WORK_GROUP_SIZE, clEnqueueTask(queue, fixed, NO_EVENTS));
  GIVES(CL_SUCCESS, clEnqueueNDRangeKernel(queue, increment, 1, NULL, zero, NULL, NO_EVENTS));
#ifndef SHOW  // a driver that lets these through crashes
  GIVES(CL_INVALID_GLOBAL_OFFSET, clEnqueueNDRangeKernel(queue, increment, 1, &last, &global, NULL, NO_EVENTS));
  clSetKernelArg(scale, 1, sizeof factor, &factor);
  clSetKernelArg(scale, 2, huge, NULL);
  GIVES(CL_OUT_OF_RESOURCES, clEnqueueNDRangeKernel(queue, scale, 1, NULL, &global, NULL, NO_EVENTS));
#endif
}

static void declarations(void) {
  const char *source = "kernel void deep(read_only image2d_depth_t image) {}\n"
                       "kernel __attribute__((reqd_work_group_size(512, 1, 1))) void wide(global int4 *data) {}";
  cl_program own = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  clBuildProgram(own, 0, NULL, "-cl-std=CL2.0", NULL, NULL);
  cl_kernel deep = clCreateKernel(own, "deep", NULL), wide = clCreateKernel(own, "wide", NULL);
  char *svm = clSVMAlloc(context, CL_MEM_READ_WRITE, BYTES, 0);
  size_t size;
  GIVES(CL_INVALID_MEM_OBJECT, clSetKernelArg(deep, 0, sizeof image, &image));
  GIVES(CL_INVALID_ARG_VALUE, clSetKernelArgSVMPointer(wide, 0, svm + 4));
  GIVES(CL_KERNEL_ARG_INFO_NOT_AVAILABLE, clGetKernelArgInfo(wide, 0, CL_KERNEL_ARG_NAME, 0, NULL, &size));
  clGetKernelWorkGroupInfo(wide, device, CL_KERNEL_WORK_GROUP_SIZE, sizeof size, &size, NULL);
  GIVES(1, size >= 512);

  clGetProgramInfo(own, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL);
  unsigned char *binary = malloc(size);
  clGetProgramInfo(own, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL);
  cl_program loaded = clCreateProgramWithBinary(context, 1, &device, &size, (const unsigned char **)&binary, NULL, NULL);
  GIVES(CL_INVALID_OPERATION, clCompileProgram(loaded, 0, NULL, NULL, 0, NULL, NULL, NULL, NULL));
}

static void events(void) {
  cl_event user = clCreateUserEvent(context, NULL), marker;
  cl_ulong time;
  clEnqueueMarkerWithWaitList(queue, 0, NULL, &marker);
  clFinish(queue);
  GIVES(CL_INVALID_VALUE, clWaitForEvents(0, NULL));
  GIVES(CL_INVALID_VALUE, clEnqueueMarker(queue, NULL));
  GIVES(CL_INVALID_EVENT, clSetUserEventStatus(marker, CL_COMPLETE));
  GIVES(CL_INVALID_VALUE, clSetUserEventStatus(user, CL_RUNNING));
  GIVES(CL_INVALID_VALUE, clSetEventCallback(marker, CL_COMPLETE, NULL, NULL));
  GIVES(CL_PROFILING_INFO_NOT_AVAILABLE, clGetEventProfilingInfo(marker, CL_PROFILING_COMMAND_END, 8, &time, NULL));
  GIVES(CL_SUCCESS, clSetUserEventStatus(user, -1));
  GIVES(CL_INVALID_OPERATION, clSetUserEventStatus(user, CL_COMPLETE));
  GIVES(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, clWaitForEvents(1, &user));
#ifndef SHOW  // what a context does after a terminated command is up to the driver
  MAKES(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST,
        clEnqueueMapBuffer(other_queue, buffer, CL_TRUE, CL_MAP_READ, 0, 4, 1, &user, NULL, &err));
  clEnqueueMarkerWithWaitList(other_queue, 1, &user, &marker);
  clWaitForEvents(1, &marker);
  GIVES(CL_PROFILING_INFO_NOT_AVAILABLE, clGetEventProfilingInfo(marker, CL_PROFILING_COMMAND_END, 8, &time, NULL));
#endif
}

static void shared_memory_and_pipes(void) {
  char *svm = clSVMAlloc(context, CL_MEM_READ_WRITE, BYTES, 0);
  GIVES(1, clSVMAlloc(context, CL_MEM_READ_WRITE, 0, 0) == NULL);
  GIVES(1, clSVMAlloc(context, CL_MEM_READ_WRITE, BYTES, 3) == NULL);
  GIVES(1, clSVMAlloc(context, CL_MEM_SVM_ATOMICS, BYTES, 0) == NULL);
  GIVES(CL_MEM_COPY_OVERLAP, clEnqueueSVMMemcpy(queue, CL_TRUE, svm + 4, svm, 8, NO_EVENTS));
  GIVES(CL_INVALID_VALUE, clEnqueueSVMMemFill(queue, svm + 2, host, 4, 8, NO_EVENTS));
  GIVES(CL_INVALID_VALUE, clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_READ, svm, 0, NO_EVENTS));
  MAKES(CL_INVALID_PIPE_SIZE, clCreatePipe(context, 0, 4, 0, NULL, &err));
  MAKES(CL_INVALID_VALUE, clCreatePipe(context, CL_MEM_READ_ONLY, 4, 4, NULL, &err));
}

int main(void) {
  const cl_image_format format = {CL_RGBA, CL_UNORM_INT8};
  set_up();
  buffer = buffer_of(CL_MEM_COPY_HOST_PTR);
  image = clCreateImage2D(context, CL_MEM_COPY_HOST_PTR, &format, 4, 4, 0, host, NULL);
  platforms();
  buffers();
  transfers();
  images();
  kernels();
  declarations();
  events();
  shared_memory_and_pipes();
  return 0;
}
