// The OpenCL devices of this machine. The ICD loader is opened on first use, so nothing else needs a driver.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

namespace clverify::device {

// There is nothing to run on, or nothing to run.
struct Unavailable : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Device {
  void* handle = nullptr;
  std::string name;
  std::string platform;
  std::string driver_version;
  bool is_gpu = false;
  bool has_doubles = false;
  uint64_t compute_units = 0;
  uint64_t max_group_size = 0;
  uint64_t local_memory_bytes = 0;
};

// Those of all platforms. Throws Unavailable if there is none.
std::vector<Device> list_devices();

// `wanted` is an index or part of a name. Without it, the first GPU, or else the first device. Throws InputError.
const Device& choose_device(const std::vector<Device>& devices, const std::optional<std::string>& wanted);

// A built kernel whose arguments are all buffers. Its functions throw Unavailable if the driver refuses.
class DeviceKernel {
 public:
  DeviceKernel(const Device& device, const std::string& source, const std::string& name, const std::string& options);
  ~DeviceKernel();
  DeviceKernel(const DeviceKernel&) = delete;
  DeviceKernel& operator=(const DeviceKernel&) = delete;

  // Copies each buffer to the device, runs a one-dimensional launch, and copies them back.
  void run(uint64_t groups, uint64_t group_size, std::span<const std::span<std::byte>> buffers) const;

 private:
  struct Objects;
  std::unique_ptr<Objects> objects_;
};

}  // namespace clverify::device
