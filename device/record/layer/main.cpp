// The layer that the ICD loader puts between a recorded program and its driver.
//
// A call is written down before the driver sees it, so that the trace has the one that crashes or hangs, and its
// results after. Queries are left out, except for what they tell the program about the life of objects and commands.
#include <array>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <tuple>
#include <type_traits>
#include <vector>

#include "checker/trace/format.h"
#include "device/record/layer/host_bytes.h"
#include "device/record/layer/recorder.h"

namespace clverify::device {
namespace {

// The entry points of a layer take no context, so it has to be global. It is never destroyed, since the program's own
// static objects make calls as they go.
Recorder* recorder = nullptr;

template <class T>
uint64_t word_of(T value) {
  if constexpr (std::is_pointer_v<T>) {
    return reinterpret_cast<uintptr_t>(value);
  } else {
    return static_cast<std::make_unsigned_t<T>>(value);
  }
}

template <auto kEntry, const Signature& kSignature, class Result, class... Parameters>
Result CL_API_CALL recorded(Parameters... parameters) {
  const std::array words{word_of(parameters)...};
  if constexpr (std::is_same_v<Result, cl_command_queue>)
    recorder->describe_device(pointer_from<_cl_device_id>(words[1]));
  const uint64_t number = recorder->start(kSignature, words);
  const auto next = recorder->next().*kEntry;
  if constexpr (std::is_void_v<Result>) {
    next(parameters...);
    recorder->finish(kSignature, words, number, CL_SUCCESS, 0);
  } else if constexpr (std::is_same_v<Result, cl_int>) {
    const cl_int code = next(parameters...);
    recorder->finish(kSignature, words, number, code, 0);
    return code;
  } else {
    std::tuple arguments{parameters...};
    cl_int code = CL_INVALID_VALUE;
    auto& last = std::get<sizeof...(Parameters) - 1>(arguments);
    constexpr bool kHasCode = std::is_same_v<decltype(last), cl_int*&>;
    if constexpr (kHasCode) last = last != nullptr ? last : &code;
    Result result = std::apply(next, arguments);
    if constexpr (kHasCode) code = *last;
    recorder->finish(kSignature, words, number, !kHasCode && result != nullptr ? CL_SUCCESS : code, word_of(result));
    return result;
  }
}

template <auto kEntry, const Signature& kSignature, class Result, class... Parameters>
void install(Result (*&entry)(Parameters...)) {
  static_assert(kSignature.arguments.empty() || kSignature.arguments.size() == sizeof...(Parameters));
  entry = recorded<kEntry, kSignature, Result, Parameters...>;
}

// A handle that a query returns may be used although the program has released it.
template <auto kEntry, const Signature& kSignature, class Handle>
cl_int CL_API_CALL queried(Handle object, cl_uint parameter, size_t size, void* value, size_t* size_returned) {
  const cl_int code = (recorder->next().*kEntry)(object, parameter, size, value, size_returned);
  if (code != CL_SUCCESS || value == nullptr) return code;
  for (const cl_uint handle :
       {CL_QUEUE_CONTEXT, CL_MEM_CONTEXT, CL_MEM_ASSOCIATED_MEMOBJECT, CL_IMAGE_BUFFER, CL_SAMPLER_CONTEXT,
        CL_PROGRAM_CONTEXT, CL_KERNEL_CONTEXT, CL_KERNEL_PROGRAM, CL_EVENT_COMMAND_QUEUE, CL_EVENT_CONTEXT}) {
    if (parameter == handle) recorder->imply(kSignature, {word_of(object), parameter, 0, 0, 0});
  }
  // Seeing that a command is complete orders it as a wait does.
  if (parameter == CL_EVENT_COMMAND_EXECUTION_STATUS && *static_cast<const cl_int*>(value) == CL_COMPLETE) {
    recorder->imply({"clWaitForEvents", "nH"}, {1, word_of(&object)});
  }
  return code;
}

// A driver may list the kernels in any order, so each is recorded by its name.
cl_int CL_API_CALL create_kernels(cl_program program, cl_uint room, cl_kernel* kernels, cl_uint* count_returned) {
  cl_uint count = 0;
  const cl_int code = recorder->next().clCreateKernelsInProgram(program, room, kernels, &count);
  if (code != CL_SUCCESS) return code;
  if (count_returned != nullptr) *count_returned = count;
  for (cl_uint i = 0; kernels != nullptr && i < count; ++i) {
    size_t size = 0;
    recorder->next().clGetKernelInfo(kernels[i], CL_KERNEL_FUNCTION_NAME, 0, nullptr, &size);
    std::vector<char> name(size + 1);
    recorder->next().clGetKernelInfo(kernels[i], CL_KERNEL_FUNCTION_NAME, size, name.data(), nullptr);
    recorder->imply({"clCreateKernel", "hs-"}, {word_of(program), word_of(name.data()), 0}, word_of(kernels[i]));
  }
  return code;
}

using EventFunction = void(CL_CALLBACK*)(cl_event, cl_int, void*);

struct EventCallback {
  EventFunction function = nullptr;
  void* data = nullptr;
};

void CL_CALLBACK on_complete(cl_event event, cl_int status, void* data) {
  const std::unique_ptr<EventCallback> callback(static_cast<EventCallback*>(data));
  recorder->imply({"clWaitForEvents", "nH"}, {1, word_of(&event)});
  callback->function(event, status, callback->data);
  recorder->imply({"clReleaseEvent", "h"}, {word_of(event)});
}

// A callback is recorded as a thread that holds the event, and waits for it.
cl_int CL_API_CALL set_event_callback(cl_event event, cl_int status, EventFunction function, void* data) {
  if (status != CL_COMPLETE || function == nullptr)
    return recorder->next().clSetEventCallback(event, status, function, data);
  recorder->imply({"clRetainEvent", "h"}, {word_of(event)});
  return recorder->next().clSetEventCallback(event, status, on_complete, new EventCallback{function, data});
}

// Calls through the address do not pass the layer, so the trace must say that it may lack some.
template <auto kEntry, class... Platform>
void* CL_API_CALL get_extension(Platform... platform, const char* name) {
  void* address = (recorder->next().*kEntry)(platform..., name);
  if (address != nullptr && !std::string_view(name).starts_with("clGet")) {
    recorder->imply({"clGetExtensionFunctionAddress", "s"}, {word_of(name)});
  }
  return address;
}

// Macros, since each function is needed as a name, as an entry of the table, and as a constant to instantiate with.
#define CLVERIFY_RECORD(function, ...)                             \
  static constexpr Signature k_##function{#function, __VA_ARGS__}; \
  install<&cl_icd_dispatch::function, k_##function>(table.function)
#define CLVERIFY_QUERY(function)                               \
  static constexpr Signature k_##function{#function, "hnn--"}; \
  table.function = queried<&cl_icd_dispatch::function, k_##function>

void record_objects(cl_icd_dispatch& table) {
  CLVERIFY_RECORD(clCreateContext, "-nD---");
  CLVERIFY_RECORD(clCreateContextFromType, "-n---");
  CLVERIFY_RECORD(clRetainContext, "h");
  CLVERIFY_RECORD(clReleaseContext, "h");
  CLVERIFY_RECORD(clCreateCommandQueue, "hdn-");
  CLVERIFY_RECORD(clCreateCommandQueueWithProperties, "hdp-");
  CLVERIFY_RECORD(clRetainCommandQueue, "h");
  CLVERIFY_RECORD(clReleaseCommandQueue, "h");
  CLVERIFY_RECORD(clFlush, "h");
  CLVERIFY_RECORD(clFinish, "h");
  CLVERIFY_RECORD(clCreateBuffer, "hnna-", (linear_bytes<3, 2>));
  CLVERIFY_RECORD(clCreateBufferWithProperties, "hpnna-", (linear_bytes<4, 3>));
  CLVERIFY_RECORD(clCreateSubBuffer, "hnnr-");
  CLVERIFY_RECORD(clCreateImage, "hnfia-", described_image);
  CLVERIFY_RECORD(clCreateImageWithProperties, "hpnfia-", described_image);
  CLVERIFY_RECORD(clCreateImage2D, "hnfnnna-", image_2d);
  CLVERIFY_RECORD(clCreateImage3D, "hnfnnnnna-", image_3d);
  CLVERIFY_RECORD(clCreatePipe, "hnnn--");
  CLVERIFY_RECORD(clRetainMemObject, "h");
  CLVERIFY_RECORD(clReleaseMemObject, "h");
  CLVERIFY_RECORD(clSVMAlloc, "hnnn");
  CLVERIFY_RECORD(clSVMFree, "ha");
  CLVERIFY_RECORD(clCreateSampler, "hnnn-");
  CLVERIFY_RECORD(clCreateSamplerWithProperties, "hp-");
  CLVERIFY_RECORD(clRetainSampler, "h");
  CLVERIFY_RECORD(clReleaseSampler, "h");
  CLVERIFY_RECORD(clCreateProgramWithSource, "hnS--");
  CLVERIFY_RECORD(clCreateProgramWithBinary, "hnDLB--");
  CLVERIFY_RECORD(clCreateProgramWithIL, "hVn-");
  CLVERIFY_RECORD(clBuildProgram, "hnDs--");
  CLVERIFY_RECORD(clCompileProgram, "hnDsnHN--");
  CLVERIFY_RECORD(clLinkProgram, "hnDsnH---");
  CLVERIFY_RECORD(clRetainProgram, "h");
  CLVERIFY_RECORD(clReleaseProgram, "h");
  CLVERIFY_RECORD(clCreateKernel, "hs-");
  CLVERIFY_RECORD(clCloneKernel, "h-");
  CLVERIFY_RECORD(clRetainKernel, "h");
  CLVERIFY_RECORD(clReleaseKernel, "h");
  CLVERIFY_RECORD(clSetKernelArg, "hnnv");
  CLVERIFY_RECORD(clSetKernelArgSVMPointer, "hna");
  CLVERIFY_RECORD(clCreateUserEvent, "h-");
  CLVERIFY_RECORD(clSetUserEventStatus, "hn");
  CLVERIFY_RECORD(clWaitForEvents, "nH");
  CLVERIFY_RECORD(clGetEventProfilingInfo, "hnn--");
  CLVERIFY_RECORD(clRetainEvent, "h");
  CLVERIFY_RECORD(clReleaseEvent, "h");
}

void record_commands(cl_icd_dispatch& table) {
  CLVERIFY_RECORD(clEnqueueReadBuffer, "hhnnnanHe");
  CLVERIFY_RECORD(clEnqueueWriteBuffer, "hhnnnanHe", (linear_bytes<5, 4>));
  CLVERIFY_RECORD(clEnqueueReadBufferRect, "hhntttnnnnanHe");
  CLVERIFY_RECORD(clEnqueueWriteBufferRect, "hhntttnnnnanHe", written_rectangle);
  CLVERIFY_RECORD(clEnqueueCopyBuffer, "hhhnnnnHe");
  CLVERIFY_RECORD(clEnqueueCopyBufferRect, "hhhtttnnnnnHe");
  CLVERIFY_RECORD(clEnqueueFillBuffer, "hhVnnnnHe");
  CLVERIFY_RECORD(clEnqueueReadImage, "hhnttnnanHe");
  CLVERIFY_RECORD(clEnqueueWriteImage, "hhnttnnanHe", written_image);
  CLVERIFY_RECORD(clEnqueueCopyImage, "hhhtttnHe");
  CLVERIFY_RECORD(clEnqueueCopyImageToBuffer, "hhhttnnHe");
  CLVERIFY_RECORD(clEnqueueCopyBufferToImage, "hhhnttnHe");
  CLVERIFY_RECORD(clEnqueueFillImage, "hhcttnHe");
  CLVERIFY_RECORD(clEnqueueMapBuffer, "hhnnnnnHe-", nullptr, mapped_buffer);
  CLVERIFY_RECORD(clEnqueueMapImage, "hhnnttoonHe-", nullptr, mapped_image);
  CLVERIFY_RECORD(clEnqueueUnmapMemObject, "hhanHe");
  CLVERIFY_RECORD(clEnqueueMigrateMemObjects, "hnHnnHe");
  CLVERIFY_RECORD(clEnqueueSVMFree, "hnAx-nHe");
  CLVERIFY_RECORD(clEnqueueSVMMemcpy, "hnaannHe", (linear_bytes<3, 4>));
  CLVERIFY_RECORD(clEnqueueSVMMemFill, "haVnnnHe");
  CLVERIFY_RECORD(clEnqueueSVMMap, "hnnannHe", nullptr, mapped_svm);
  CLVERIFY_RECORD(clEnqueueSVMUnmap, "hanHe");
  CLVERIFY_RECORD(clEnqueueSVMMigrateMem, "hnA-nnHe");
  CLVERIFY_RECORD(clEnqueueNDRangeKernel, "hhnwwwnHe");
  CLVERIFY_RECORD(clEnqueueTask, "hhnHe");
  CLVERIFY_RECORD(clEnqueueMarker, "he");
  CLVERIFY_RECORD(clEnqueueMarkerWithWaitList, "hnHe");
  CLVERIFY_RECORD(clEnqueueBarrier, "h");
  CLVERIFY_RECORD(clEnqueueBarrierWithWaitList, "hnHe");
  CLVERIFY_RECORD(clEnqueueWaitForEvents, "hnH");
}

// These are recorded only by name, which makes the verdict inconclusive.
void record_unmodelled(cl_icd_dispatch& table) {
  CLVERIFY_RECORD(clEnqueueNativeKernel, "");
  CLVERIFY_RECORD(clCreateProgramWithBuiltInKernels, "");
  CLVERIFY_RECORD(clCreateFromGLBuffer, "");
  CLVERIFY_RECORD(clCreateFromGLTexture, "");
  CLVERIFY_RECORD(clCreateFromGLTexture2D, "");
  CLVERIFY_RECORD(clCreateFromGLTexture3D, "");
  CLVERIFY_RECORD(clCreateFromGLRenderbuffer, "");
  CLVERIFY_RECORD(clCreateEventFromGLsyncKHR, "");
  CLVERIFY_RECORD(clCreateFromEGLImageKHR, "");
  CLVERIFY_RECORD(clCreateEventFromEGLSyncKHR, "");
}

void record_queries(cl_icd_dispatch& table) {
  CLVERIFY_QUERY(clGetCommandQueueInfo);
  CLVERIFY_QUERY(clGetMemObjectInfo);
  CLVERIFY_QUERY(clGetImageInfo);
  CLVERIFY_QUERY(clGetSamplerInfo);
  CLVERIFY_QUERY(clGetProgramInfo);
  CLVERIFY_QUERY(clGetKernelInfo);
  CLVERIFY_QUERY(clGetEventInfo);
}

#undef CLVERIFY_RECORD
#undef CLVERIFY_QUERY

// The loader fills the entries that are left null.
cl_icd_dispatch make_table() {
  cl_icd_dispatch table{};
  record_objects(table);
  record_commands(table);
  record_unmodelled(table);
  record_queries(table);
  table.clCreateKernelsInProgram = create_kernels;
  table.clSetEventCallback = set_event_callback;
  table.clGetExtensionFunctionAddress = get_extension<&cl_icd_dispatch::clGetExtensionFunctionAddress>;
  table.clGetExtensionFunctionAddressForPlatform =
      get_extension<&cl_icd_dispatch::clGetExtensionFunctionAddressForPlatform, cl_platform_id>;
  return table;
}

}  // namespace
}  // namespace clverify::device

extern "C" [[gnu::visibility("default")]] cl_int CL_API_CALL clGetLayerInfo(cl_layer_info parameter, size_t size,
                                                                            void* value, size_t* size_returned) {
  constexpr cl_layer_api_version kVersion = CL_LAYER_API_VERSION_100;
  if (parameter != CL_LAYER_API_VERSION || (value != nullptr && size < sizeof kVersion)) return CL_INVALID_VALUE;
  if (value != nullptr) std::memcpy(value, &kVersion, sizeof kVersion);
  if (size_returned != nullptr) *size_returned = sizeof kVersion;
  return CL_SUCCESS;
}

extern "C" [[gnu::visibility("default")]] cl_int CL_API_CALL clInitLayer(cl_uint entries, const cl_icd_dispatch* driver,
                                                                         cl_uint* entries_returned,
                                                                         const cl_icd_dispatch** table_returned) {
  namespace device = clverify::device;
  static const cl_icd_dispatch kTable = device::make_table();
  constexpr cl_uint kEntries = sizeof kTable / sizeof(void*);
  const char* path = std::getenv(clverify::checker::trace::kPathVariable);
  if (path == nullptr || entries < kEntries || device::recorder != nullptr) return CL_INVALID_VALUE;
  device::recorder = new device::Recorder(*driver, path);
  *entries_returned = kEntries;
  *table_returned = &kTable;
  return CL_SUCCESS;
}
