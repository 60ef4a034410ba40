// Turns the raw arguments of OpenCL calls into the records of a trace.
#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>

#include <map>
#include <mutex>
#include <span>
#include <string_view>

#include "device/record/layer/trace_writer.h"

namespace clverify::device {

using Words = std::span<const uint64_t>;

template <class T>
T* pointer_from(uint64_t word) {
  return reinterpret_cast<T*>(word);  // NOLINT(performance-no-int-to-ptr): arguments travel as words
}

struct HostBytes {
  uint64_t address = 0;
  uint64_t size = 0;
};

class Recorder;

// How to record one function. `arguments` has a letter for each:
//   n  number          h  handle            d  device            a  address in the host's memory or in SVM
//   s  string          e  event, returned   o  other result      -  nothing of interest
//   t  three sizes     r  two sizes         w  a size for each dimension of a launch
//   p  properties      i  image description f  image format      c  colour
//   v  bytes, whose number is the argument before; V: the argument after
//   H, D, A  handles, devices or addresses, whose number is the argument before
//   S  the strings of a program; N: the names of its headers; B: its binaries; L: the lengths of those
//   x  a callback that cannot be followed
struct Signature {
  std::string_view name;
  std::string_view arguments;
  HostBytes (*uploads)(const Recorder& recorder, Words arguments, uint64_t result) = nullptr;  // once it has succeeded
  HostBytes (*maps)(const Recorder& recorder, Words arguments, uint64_t result) = nullptr;     // for writing
};

class Recorder {
 public:
  Recorder(const cl_icd_dispatch& driver, const char* path);

  const cl_icd_dispatch& next() const { return next_; }

  uint64_t start(const Signature& signature, Words arguments);
  void finish(const Signature& signature, Words arguments, uint64_t number, cl_int code, uint64_t result);

  // Records a successful call that stands for something else which the program did.
  void imply(const Signature& signature, std::initializer_list<uint64_t> arguments, uint64_t result = 0);

  // The limits of the first device that gets a queue.
  void describe_device(cl_device_id device);

 private:
  Record describe(char letter, Words arguments, size_t index);
  Record snapshot(HostBytes bytes);

  const cl_icd_dispatch& next_;
  TraceWriter writer_;
  std::once_flag device_is_described_;
  std::mutex mutex_;
  std::map<uint64_t, HostBytes> written_mappings_;  // by the pointer that unmaps them
};

}  // namespace clverify::device
