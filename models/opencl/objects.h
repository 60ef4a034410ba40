// The reference-counted objects of the API. They stay after their release, so that a later use can be explained.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "models/opencl/api.h"
#include "models/opencl/command_graph.h"
#include "models/opencl/polls.h"

namespace clverify::models::opencl {

struct ObjectKind {
  HandleKind handle = HandleKind::None;
  cl_int error = CL_INVALID_VALUE;
  const char* noun = "";
  const char* release = "";
};

struct Counted {
  Handle handle = 0;
  Handle context = 0;
  uint32_t references = 1;   // the host's own
  bool is_borrowed = false;  // a query got it from an object that keeps it alive
  SourceRange created;
  SourceRange released;
  Clock callback_users;  // the starts of callbacks that use it without a reference of their own
  SourceRange callback_use;
};

struct Callback {
  semantics::Value function;
  semantics::Value data;
};

struct ContextObject : Counted {
  static constexpr ObjectKind kKind{HandleKind::Context, CL_INVALID_CONTEXT, "context", "clReleaseContext"};

  std::vector<uint64_t> properties;
  std::vector<Callback> destructors;
};

struct Queue : Counted {
  static constexpr ObjectKind kKind{HandleKind::Queue, CL_INVALID_COMMAND_QUEUE, "queue", "clReleaseCommandQueue"};

  uint64_t flags = 0;
  std::vector<uint64_t> properties;
  Order barrier;     // what the next command must follow
  Order everything;  // that was enqueued
  uint64_t enqueued = 0;
  uint64_t flushed = 0;
  bool was_missing_flush = false;
};

struct ImageLayout {
  cl_image_format format{};
  semantics::Triple extent{1, 1, 1};  // the layers of an array count as its last dimension
  uint64_t element_bytes = 0;
  uint64_t row_pitch = 0;  // in the host's memory, between steps of the second and third dimension
  uint64_t slice_pitch = 0;
};

struct MemoryObject : Counted {
  static constexpr ObjectKind kKind{HandleKind::Memory, CL_INVALID_MEM_OBJECT, "memory object", "clReleaseMemObject"};

  cl_mem_object_type type = CL_MEM_OBJECT_BUFFER;
  uint64_t flags = 0;
  uint64_t size = 0;
  semantics::ObjectId object = semantics::kNoObject;
  Handle parent = 0;
  uint64_t origin = 0;  // in the parent
  uint32_t live_children = 0;
  semantics::Value host_pointer;  // with CL_MEM_USE_HOST_PTR
  bool has_property_list = false;
  std::optional<ImageLayout> image;
  std::vector<Callback> destructors;

  semantics::Value at(uint64_t offset) const { return semantics::Value::pointer(object, offset); }
};

struct Sampler : Counted {
  static constexpr ObjectKind kKind{HandleKind::Sampler, CL_INVALID_SAMPLER, "sampler", "clReleaseSampler"};

  bool is_normalized = true;
  uint64_t addressing = CL_ADDRESS_CLAMP;
  uint64_t filter = CL_FILTER_NEAREST;
  std::vector<uint64_t> properties;
};

// A source file with the options that it is compiled under.
struct Unit {
  std::shared_ptr<const SourceFile> source;
  std::string options;
};

// Where a kernel uses a scalar parameter, if it does.
struct ParameterUse {
  std::optional<SourceRange> first;
  std::optional<SourceRange> first_arithmetic;
};

// A kernel as it is launched.
struct KernelCode {
  std::shared_ptr<const ir::Function> flattened;
  uint64_t local_bytes = 0;  // of its own __local variables
  std::vector<ParameterUse> uses;
};

struct Program : Counted {
  static constexpr ObjectKind kKind{HandleKind::Program, CL_INVALID_PROGRAM, "program", "clReleaseProgram"};

  enum class Made : uint8_t { FromSource, FromIntermediate, FromBinary, ByLinking };

  Made made = Made::FromSource;
  std::string text;
  std::vector<Unit> units;
  std::vector<std::shared_ptr<const SourceFile>> headers;
  std::string options;
  cl_program_binary_type binary_type = CL_PROGRAM_BINARY_TYPE_NONE;
  std::shared_ptr<const ir::Module> module;  // of an executable
  std::vector<semantics::Value> globals;
  std::map<const ir::Function*, std::shared_ptr<const KernelCode>> code;
  uint32_t live_kernels = 0;
  Order built;  // a build with a callback may go on after its call
  PollHistory polls;
};

struct KernelArgument {
  SourceRange site;
  std::vector<semantics::Value> lanes;                 // none until it is set
  Handle handle = 0;                                   // of a memory object or a sampler
  semantics::ObjectId storage = semantics::kNoObject;  // of a struct, or of __local memory
  semantics::TaintId unset = 0;                        // why a lane was never written
  std::optional<ir::Scalar> mistyped_as;               // the other kind of number that the host wrote
  bool is_scalar = false;                              // or a vector
  bool is_forgotten = false;                           // its lanes stand for any value
};

struct Kernel : Counted {
  static constexpr ObjectKind kKind{HandleKind::Kernel, CL_INVALID_KERNEL, "kernel", "clReleaseKernel"};

  Handle program = 0;
  const ir::Function* function = nullptr;
  std::vector<KernelArgument> arguments;
  std::optional<unsigned> sub_group_size;        // once the host has been told
  std::vector<semantics::ObjectId> svm_objects;  // from CL_KERNEL_EXEC_INFO_SVM_PTRS
};

struct Event : Counted {
  static constexpr ObjectKind kKind{HandleKind::Event, CL_INVALID_EVENT, "event", "clReleaseEvent"};

  Handle queue = 0;  // none for a user event
  cl_command_type type = CL_COMMAND_USER;
  cl_int user_status = CL_SUBMITTED;
  PollHistory polls;
  Order order;
  std::vector<semantics::Value> times;  // made when they are first asked for
};

}  // namespace clverify::models::opencl
