#include "device/replay/driver.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <cstring>

#include "support/error.h"

namespace clverify::device {
namespace {

void* loader_symbol(const char* name) {
  static void* const loader = dlopen("libOpenCL.so.1", RTLD_NOW);
  void* symbol = loader != nullptr ? dlsym(loader, name) : nullptr;
  if (symbol == nullptr) throw Unavailable("no OpenCL driver is installed; on Debian, install `pocl-opencl-icd`");
  return symbol;
}

#define CLVERIFY_CL(function) reinterpret_cast<decltype(&::function)>(loader_symbol(#function))

void require_success(cl_int status, std::string_view action) {
  if (status != CL_SUCCESS) throw Unavailable(fmt::format("the driver could not {} (OpenCL error {})", action, status));
}

template <class Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, cl_int (*)(Handle)>;

// `get` is a clGet...Info function, and `subject` its arguments up to the name of the property.
template <class Get, class... Subject>
std::string text_property(Get get, Subject... subject) {
  size_t size = 0;
  require_success(get(subject..., 0, nullptr, &size), "describe a device");
  std::string text(size, '\0');
  require_success(get(subject..., size, text.data(), nullptr), "describe a device");
  text.resize(strnlen(text.data(), size));
  return text;
}

template <class Number>
Number number_property(cl_device_id device, cl_device_info property) {
  Number number = 0;
  require_success(CLVERIFY_CL(clGetDeviceInfo)(device, property, sizeof number, &number, nullptr), "describe a device");
  return number;
}

// `get` is clGetPlatformIDs or clGetDeviceIDs. Both fail if there is none.
template <class Id, class Get, class... Subject>
std::vector<Id> all_ids(Get get, Subject... subject) {
  cl_uint count = 0;
  if (get(subject..., 0, nullptr, &count) != CL_SUCCESS || count == 0) return {};
  std::vector<Id> ids(count);
  require_success(get(subject..., count, ids.data(), nullptr), "list its devices");
  return ids;
}

Device describe_device(cl_platform_id platform, cl_device_id id) {
  const auto text = [&](cl_device_info property) { return text_property(CLVERIFY_CL(clGetDeviceInfo), id, property); };
  return {id,
          text(CL_DEVICE_NAME),
          text_property(CLVERIFY_CL(clGetPlatformInfo), platform, CL_PLATFORM_NAME),
          text(CL_DRIVER_VERSION),
          (number_property<cl_device_type>(id, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU) != 0,
          text(CL_DEVICE_EXTENSIONS).find("cl_khr_fp64") != std::string::npos,
          number_property<cl_uint>(id, CL_DEVICE_MAX_COMPUTE_UNITS),
          number_property<size_t>(id, CL_DEVICE_MAX_WORK_GROUP_SIZE),
          number_property<cl_ulong>(id, CL_DEVICE_LOCAL_MEM_SIZE)};
}

}  // namespace

std::vector<Device> list_devices() {
  std::vector<Device> devices;
  for (cl_platform_id platform : all_ids<cl_platform_id>(CLVERIFY_CL(clGetPlatformIDs))) {
    for (cl_device_id id : all_ids<cl_device_id>(CLVERIFY_CL(clGetDeviceIDs), platform, CL_DEVICE_TYPE_ALL)) {
      devices.push_back(describe_device(platform, id));
    }
  }
  if (devices.empty()) throw Unavailable("no OpenCL device was found; on Debian, install `pocl-opencl-icd`");
  return devices;
}

const Device& choose_device(const std::vector<Device>& devices, const std::optional<std::string>& wanted) {
  if (!wanted) {
    const auto gpu = std::find_if(devices.begin(), devices.end(), [](const Device& device) { return device.is_gpu; });
    return gpu != devices.end() ? *gpu : devices.front();
  }
  for (size_t index = 0; index < devices.size(); ++index) {
    if (*wanted == std::to_string(index)) return devices[index];
  }
  const bool is_index = wanted->size() <= 2 && wanted->find_first_not_of("0123456789") == std::string::npos;
  for (const Device& device : devices) {
    if (!is_index && (boost::icontains(device.name, *wanted) || boost::icontains(device.platform, *wanted)))
      return device;
  }
  throw InputError({}, fmt::format("no device matches `{}`; `clverify devices` lists them", *wanted));
}

struct DeviceKernel::Objects {
  Owned<cl_context> context{nullptr, CLVERIFY_CL(clReleaseContext)};
  Owned<cl_command_queue> queue{nullptr, CLVERIFY_CL(clReleaseCommandQueue)};
  Owned<cl_program> program{nullptr, CLVERIFY_CL(clReleaseProgram)};
  Owned<cl_kernel> kernel{nullptr, CLVERIFY_CL(clReleaseKernel)};
};

DeviceKernel::DeviceKernel(const Device& device, const std::string& source, const std::string& name,
                           const std::string& options)
    : objects_(std::make_unique<Objects>()) {
  auto* const id = static_cast<cl_device_id>(device.handle);
  cl_int status = CL_SUCCESS;
  objects_->context.reset(CLVERIFY_CL(clCreateContext)(nullptr, 1, &id, nullptr, nullptr, &status));
  require_success(status, "create a context");
  objects_->queue.reset(CLVERIFY_CL(clCreateCommandQueue)(objects_->context.get(), id, 0, &status));
  require_success(status, "create a queue");
  const char* text = source.c_str();
  objects_->program.reset(CLVERIFY_CL(clCreateProgramWithSource)(objects_->context.get(), 1, &text, nullptr, &status));
  require_success(status, "create a program");
  cl_program program = objects_->program.get();
  if (CLVERIFY_CL(clBuildProgram)(program, 1, &id, options.c_str(), nullptr, nullptr) != CL_SUCCESS) {
    constexpr size_t kLongestLog = 1000;
    const std::string log = text_property(CLVERIFY_CL(clGetProgramBuildInfo), program, id, CL_PROGRAM_BUILD_LOG);
    throw Unavailable("the driver could not build the kernel: " + log.substr(0, kLongestLog));
  }
  objects_->kernel.reset(CLVERIFY_CL(clCreateKernel)(program, name.c_str(), &status));
  require_success(status, "create the kernel");
}

DeviceKernel::~DeviceKernel() = default;

void DeviceKernel::run(uint64_t groups, uint64_t group_size, std::span<const std::span<std::byte>> buffers) const {
  cl_command_queue queue = objects_->queue.get();
  std::vector<Owned<cl_mem>> copies;
  for (const std::span<std::byte> bytes : buffers) {
    cl_int status = CL_SUCCESS;
    cl_mem copy =
        CLVERIFY_CL(clCreateBuffer)(objects_->context.get(), CL_MEM_COPY_HOST_PTR, bytes.size(), bytes.data(), &status);
    require_success(status, "allocate a buffer");
    const auto index = static_cast<cl_uint>(copies.size());
    copies.emplace_back(copy, CLVERIFY_CL(clReleaseMemObject));
    require_success(CLVERIFY_CL(clSetKernelArg)(objects_->kernel.get(), index, sizeof(cl_mem), &copy), "pass a buffer");
  }
  const size_t local = group_size;
  const size_t global = groups * group_size;
  require_success(CLVERIFY_CL(clEnqueueNDRangeKernel)(queue, objects_->kernel.get(), 1, nullptr, &global, &local, 0,
                                                      nullptr, nullptr),
                  "launch the kernel");
  for (size_t i = 0; i < buffers.size(); ++i) {
    require_success(CLVERIFY_CL(clEnqueueReadBuffer)(queue, copies[i].get(), CL_TRUE, 0, buffers[i].size(),
                                                     buffers[i].data(), 0, nullptr, nullptr),
                    "run the kernel");
  }
}

}  // namespace clverify::device
