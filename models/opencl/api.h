// The constants and types of the OpenCL API, and the numbers by which a host names its objects.
#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>

#include <cstdint>

namespace clverify::models::opencl {

enum class HandleKind : uint8_t { None, Platform, Device, Context, Queue, Memory, Sampler, Program, Kernel, Event };

// A handle is an address at which no object lies, so a host that follows one goes out of bounds.
using Handle = uint64_t;

constexpr Handle make_handle(HandleKind kind, uint64_t index) { return static_cast<uint64_t>(kind) << 32 | index << 4; }
constexpr uint64_t index_of(Handle handle) { return (handle & UINT32_MAX) >> 4; }

// Properties and queries from here on belong to extensions.
inline constexpr uint64_t kFirstExtensionCode = 0x2000;

inline constexpr Handle kPlatform = make_handle(HandleKind::Platform, 0);
inline constexpr Handle kDevice = make_handle(HandleKind::Device, 0);

}  // namespace clverify::models::opencl
