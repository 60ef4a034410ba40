// The one device of the platform: the default one, or one that `clinfo --json` described.
#pragma once

#include <filesystem>
#include <map>
#include <optional>

#include "models/opencl/answer.h"
#include "support/source.h"

namespace clverify::models::opencl {

class Device {
 public:
  Device() = default;

  // The first device of the file. What it leaves out keeps its default. Throws InputError.
  static Device read_profile(const std::filesystem::path& path);

  // From a JSON object that has a value for the names of some queries. Throws InputError, at `origin`.
  static Device of_facts(std::string_view json, const Place& origin);

  // For the parameters of clGetPlatformInfo and clGetDeviceInfo, whose codes are distinct.
  std::optional<Answer> query(cl_uint parameter) const;

  // Of a parameter that is a number, or an array of them.
  uint64_t number(cl_uint parameter, size_t index = 0) const;

  unsigned version() const;  // 12 for OpenCL 1.2

  // The default device is of whichever type is asked for.
  bool has_fixed_type() const { return profile_.contains(CL_DEVICE_TYPE); }

  // What clGetKernelWorkGroupInfo recommends. Launches may go up to CL_DEVICE_MAX_WORK_GROUP_SIZE.
  uint64_t kernel_group_size() const;
  uint64_t preferred_group_multiple() const { return number(CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE); }

 private:
  std::map<cl_uint, Answer> profile_;
};

}  // namespace clverify::models::opencl
