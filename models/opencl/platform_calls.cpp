// Platforms, devices and contexts.
#include <algorithm>

#include "models/opencl/commands.h"

namespace clverify::models::opencl {

using ir::Scalar;
using semantics::Value;

namespace {

// Fills a list of one handle, whose room, address and count are the last three arguments.
Value list_one(Request& request, Handle handle) {
  const size_t list = request.function.arity - 2U;
  require(request.has(list) || request.has(list + 1), CL_INVALID_VALUE, "both the list and the count are null");
  require(!request.has(list) || request.number(list - 1) > 0, CL_INVALID_VALUE, "the list has room for no entry");
  request.put(list, Scalar::Pointer, handle);
  request.put(list + 1, Scalar::I32, 1);
  return kSuccess;
}

void choose_device(Request& request, uint64_t wanted) {
  constexpr uint64_t kTypes =
      CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_ACCELERATOR | CL_DEVICE_TYPE_CUSTOM;
  if (wanted == CL_DEVICE_TYPE_ALL) return;
  require(wanted != 0 && (wanted & ~(kTypes | CL_DEVICE_TYPE_DEFAULT)) == 0, CL_INVALID_DEVICE_TYPE,
          "{:#x} is not a device type", wanted);
  if ((wanted & (request.state.device_type | CL_DEVICE_TYPE_DEFAULT)) != 0) return;
  require(!request.device().has_fixed_type(), CL_DEVICE_NOT_FOUND, "the device of the profile is of another type");
  request.state.device_type = wanted & -wanted;
}

Value get_platform_ids(Request& request) { return list_one(request, kPlatform); }

Value get_platform_info(Request& request) {
  request.require_platform(request[0]);
  const std::optional<Answer> answer = request.device().query(static_cast<cl_uint>(request.number(1)));
  if (!answer || request.number(1) >= CL_DEVICE_TYPE) request.reject_query();
  return request.answer(*answer);
}

Value get_device_ids(Request& request) {
  request.require_platform(request[0]);
  try {
    choose_device(request, request.number(1));
  } catch (const Rejection&) {
    request.put(4, Scalar::I32, 0);  // as drivers do
    throw;
  }
  return list_one(request, kDevice);
}

Value get_device_info(Request& request) {
  request.require_device(request[0]);
  const auto parameter = static_cast<cl_uint>(request.number(1));
  if (parameter == CL_DEVICE_TYPE) return request.answer(Answer::ulong(request.state.device_type));
  if (parameter == CL_DEVICE_PLATFORM) return request.answer(Answer::handle(kPlatform));
  const std::optional<Answer> answer = request.device().query(parameter);
  if (!answer || parameter < CL_DEVICE_TYPE) request.reject_query();
  return request.answer(*answer);
}

Value use_device(Request& request) {
  request.require_device(request[0]);
  return kSuccess;
}

Value use_platform(Request& request) {
  request.require_platform(request[0]);
  return kSuccess;
}

Value unload_compiler(Request& /*request*/) { return kSuccess; }

Value get_timers(Request& request) {
  request.require_device(request[0]);
  for (size_t i = 1; i < request.function.arity; ++i) require(request.has(i), CL_INVALID_VALUE, "a timestamp is null");
  for (size_t i = 1; i < request.function.arity; ++i) {
    request.call.store(request[i], Scalar::I64, request.call.timing(64, {}));
  }
  return kSuccess;
}

Value get_extension_function(Request& request) {
  request.unsupported(
      fmt::format("the extension function `{}`", request.call.string(request[request.function.arity - 1U])));
}

// The properties come first, and the callback and its data before the error code.
ContextObject describe_context(Request& request) {
  const size_t callback = request.function.arity - 3U;
  require(request.has(callback) || !request.has(callback + 1), CL_INVALID_VALUE,
          "`user_data` is given without a callback");
  request.reject_in_callback("create a context");
  ContextObject context;
  context.properties = request.properties(0, CL_INVALID_PROPERTY);
  for (size_t i = 0; i + 1 < context.properties.size(); i += 2) {
    const uint64_t key = context.properties[i];
    if (key >= kFirstExtensionCode) request.unsupported(fmt::format("context property {:#x}, of an extension,", key));
    require(key == CL_CONTEXT_PLATFORM || key == CL_CONTEXT_INTEROP_USER_SYNC, CL_INVALID_PROPERTY,
            "{:#x} is not a property of contexts", key);
    require(key != CL_CONTEXT_PLATFORM || context.properties[i + 1] == kPlatform, CL_INVALID_PLATFORM,
            "CL_CONTEXT_PLATFORM is not a platform");
  }
  return context;
}

Value create_context(Request& request) {
  ContextObject context = describe_context(request);
  require(request.has(2), CL_INVALID_VALUE, "the list of devices is null");
  request.require_devices(1, 2);
  return Value::of(request.create(0, std::move(context)).handle);
}

Value create_context_from_type(Request& request) {
  ContextObject context = describe_context(request);
  choose_device(request, request.number(1));
  return Value::of(request.create(0, std::move(context)).handle);
}

bool is_in_use(const State& state, Handle context) {
  const auto has_live_object = [&](const auto& table) {
    return std::any_of(table.begin(), table.end(),
                       [&](const Counted& object) { return object.context == context && object.references > 0; });
  };
  return std::apply([&](const auto&... tables) { return (has_live_object(tables) || ...); }, state.objects);
}

Value get_context_info(Request& request) {
  const auto& context = request.get<ContextObject>(0);
  switch (request.number(1)) {
    case CL_CONTEXT_REFERENCE_COUNT:
      return request.answer(Answer::uint(context.references));
    case CL_CONTEXT_NUM_DEVICES:
      return request.answer(Answer::uint(1));
    case CL_CONTEXT_DEVICES:
      return request.answer(Answer::handle(kDevice));
    case CL_CONTEXT_PROPERTIES:
      return request.answer(Answer::array(Scalar::I64, context.properties));
    default:
      request.reject_query();
  }
}

constexpr std::array kPlatformFunctions{
    ApiFunction{"clGetPlatformIDs", get_platform_ids, 3},
    ApiFunction{"clGetPlatformInfo", get_platform_info, 5},
    ApiFunction{"clGetDeviceIDs", get_device_ids, 5},
    ApiFunction{"clGetDeviceInfo", get_device_info, 5},
    ApiFunction{"clRetainDevice", use_device, 1},
    ApiFunction{"clReleaseDevice", use_device, 1, Role::WindsUp},
    ApiFunction{"clGetHostTimer", get_timers, 2},
    ApiFunction{"clGetDeviceAndHostTimer", get_timers, 3},
    ApiFunction{"clUnloadCompiler", unload_compiler, 0, Role::WindsUp},
    ApiFunction{"clUnloadPlatformCompiler", use_platform, 1, Role::WindsUp},
    ApiFunction{"clGetExtensionFunctionAddress", get_extension_function, 1},
    ApiFunction{"clGetExtensionFunctionAddressForPlatform", get_extension_function, 2},
    ApiFunction{"clCreateContext", create_context, 6, Role::Prepares, ApiFunction::Result::Object},
    ApiFunction{"clCreateContextFromType", create_context_from_type, 5, Role::Prepares, ApiFunction::Result::Object},
    ApiFunction{"clRetainContext", retain<ContextObject>, 1},
    ApiFunction{"clReleaseContext", release<ContextObject>, 1, Role::WindsUp},
    ApiFunction{"clGetContextInfo", get_context_info, 5},
    ApiFunction{"clSetContextDestructorCallback", add_destructor<ContextObject>, 3},
};

}  // namespace

void destroy_unused_contexts(Request& request) {
  for (ContextObject& context : request.state.all<ContextObject>()) {
    if (context.references > 0 || context.destructors.empty() || is_in_use(request.state, context.handle)) continue;
    Order idle;
    for (const Queue& queue : request.state.all<Queue>()) {
      if (queue.context == context.handle) idle.add(queue.everything);
    }
    schedule_destructors(request, std::move(idle), context.handle, std::exchange(context.destructors, {}));
  }
}

std::span<const ApiFunction> platform_functions() { return kPlatformFunctions; }

}  // namespace clverify::models::opencl
