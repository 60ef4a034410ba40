// One call of the API: its arguments, the objects that they name, and the ways to answer.
#pragma once

#include <fmt/format.h>

#include <array>
#include <span>
#include <string_view>
#include <vector>

#include "models/opencl/state.h"

namespace clverify::models::opencl {

class Request;

struct ApiFunction {
  enum class Result : uint8_t {
    Code,    // returns an error code
    Object,  // returns a handle or a pointer, and the code through its last parameter
    Plain,   // has no error code
  };

  std::string_view name;
  semantics::Value (*model)(Request&) = nullptr;  // throws Rejection
  uint8_t arity = 0;
  Role role = Role::Prepares;
  Result result = Result::Code;
};

inline constexpr semantics::Value kSuccess{CL_SUCCESS};

template <class... Arguments>
[[noreturn]] void reject(cl_int code, fmt::format_string<Arguments...> reason, Arguments&&... arguments) {
  throw Rejection{code, fmt::format(reason, std::forward<Arguments>(arguments)...)};
}

template <class... Arguments>
void require(bool condition, cl_int code, fmt::format_string<Arguments...> reason, Arguments&&... arguments) {
  if (!condition) reject(code, reason, std::forward<Arguments>(arguments)...);
}

// Reading a symbolic value may start the call again, so a model reads all that it needs before it changes anything.
class Request {
 public:
  static constexpr size_t kMaxArity = 14;

  Request(State& platform, Call& host_call, const ApiFunction& api_function);

  State& state;
  Call& call;
  const ApiFunction& function;

  semantics::Value operator[](size_t index) const { return arguments_[index]; }
  uint64_t number(size_t index) const { return arguments_[index].bits; }
  bool has(size_t index) const { return !arguments_[index].is_null(); }
  Actor actor() const { return {function.name, call.range()}; }
  const Device& device() const { return *state.device; }
  [[noreturn]] void unsupported(std::string_view what) const;

  // For what is undefined in the callback of an event or a destructor: "make a blocking call".
  void reject_in_callback(std::string_view action) const;

  // Element `index` of an array in the host's memory, made concrete.
  semantics::Value element(semantics::Value array, uint64_t index, ir::Scalar type);
  semantics::Triple triple(size_t index, const char* name);

  // The keys and values of a list that ends with 0, and that 0. Empty for a null pointer.
  std::vector<uint64_t> properties(size_t index, cl_int error);

  // Stores through an argument, unless it is null.
  void put(size_t index, ir::Scalar type, uint64_t bits);

  void put_bytes(semantics::Value destination, std::string_view bytes);

  // Answers a query whose last three parameters are the size, the value and the size returned.
  semantics::Value answer(const Answer& answer);
  [[noreturn]] void reject_query() const;

  // The handle of an object that another keeps alive, which the host may therefore use.
  template <class T>
  Answer borrow(Handle handle) {
    if (handle != 0) state.at<T>(handle).is_borrowed = true;
    return Answer::handle(handle);
  }

  void require_device(semantics::Value handle) const;
  void require_platform(semantics::Value handle) const;
  void require_devices(size_t count_index, size_t list_index);

  template <class T>
  T& object(semantics::Value handle, cl_int error = T::kKind.error) {
    const uint64_t index = index_of(handle.bits);
    if (handle != semantics::Value::of(make_handle(T::kKind.handle, index)) || index >= state.all<T>().size()) {
      reject_handle(T::kKind, handle, error);
    }
    T& found = state.all<T>()[index];
    if (found.references == 0 && !found.is_borrowed) reject_released(T::kKind, found);
    note_use(found);
    return found;
  }

  template <class T>
  T& get(size_t index) {
    return object<T>(arguments_[index]);
  }

  template <class T>
  T& create(Handle context, T object = {}) {
    object.handle = make_handle(T::kKind.handle, state.all<T>().size());
    object.context = context != 0 ? context : object.handle;
    object.references = 1;
    object.created = call.range();
    return state.all<T>().emplace_back(std::move(object));
  }

  // Gives up one reference, and tells whether it was the last.
  template <class T>
  bool release(T& counted) {
    if (counted.references == 0) reject_released(T::kKind, counted);
    if (state.callbacks.running() != nullptr) counted.callback_users = {};
    if (--counted.references > 0) return false;
    check_last_release(T::kKind, counted);
    counted.is_borrowed = false;
    counted.released = call.range();
    return true;
  }

  [[noreturn]] static void reject_released(const ObjectKind& kind, const Counted& object);

 private:
  void note_use(Counted& object) const;
  void check_last_release(const ObjectKind& kind, const Counted& object) const;

  [[noreturn]] static void reject_handle(const ObjectKind& kind, semantics::Value handle, cl_int error);

  std::array<semantics::Value, kMaxArity> arguments_;
};

template <class T>
semantics::Value retain(Request& request) {
  ++request.get<T>(0).references;
  return kSuccess;
}

template <class T>
semantics::Value release(Request& request) {
  request.release(request.get<T>(0));
  return kSuccess;
}

template <class T>
semantics::Value add_destructor(Request& request) {
  T& object = request.get<T>(0);
  require(request.has(1), CL_INVALID_VALUE, "the callback is null");
  object.destructors.push_back({request[1], request[2]});
  return kSuccess;
}

// A context lasts as long as the objects that were made in it.
void destroy_unused_contexts(Request& request);

// The functions of the API, by the file that models them.
std::span<const ApiFunction> platform_functions();
std::span<const ApiFunction> queue_functions();
std::span<const ApiFunction> event_functions();
std::span<const ApiFunction> memory_functions();
std::span<const ApiFunction> transfer_functions();
std::span<const ApiFunction> mapping_functions();
std::span<const ApiFunction> image_functions();
std::span<const ApiFunction> image_transfer_functions();
std::span<const ApiFunction> sampler_functions();
std::span<const ApiFunction> svm_functions();
std::span<const ApiFunction> program_functions();
std::span<const ApiFunction> kernel_functions();
std::span<const ApiFunction> argument_functions();
std::span<const ApiFunction> launch_functions();

}  // namespace clverify::models::opencl
