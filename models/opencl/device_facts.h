// What the default device answers to each query.
#pragma once

#include <span>
#include <string_view>

#include "models/opencl/api.h"

namespace clverify::models::opencl {

struct DeviceFact {
  enum class Form : uint8_t {
    Uint,
    Ulong,
    Sizes,  // the number, once for each dimension
    Null,   // a null handle, or an empty list of properties
    Text,
    Versions,   // a cl_name_version for each word of the text
    Languages,  // one for each version of OpenCL C
  };

  cl_uint code = 0;
  std::string_view name;  // as in a profile
  Form form = Form::Uint;
  uint64_t number = 0;
  std::string_view text;
};

std::span<const DeviceFact> device_facts();

}  // namespace clverify::models::opencl
