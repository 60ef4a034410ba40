#include "models/opencl/request.h"

#include "support/error.h"

namespace clverify::models::opencl {

using semantics::Value;

namespace {

// Passing on the result of a failed call is not a test of it.
Value decided(Call& call, Value value, ir::Scalar type) {
  Value result = call.decide(value, type);
  result.taint = 0;
  return result;
}

}  // namespace

Request::Request(State& platform, Call& host_call, const ApiFunction& api_function)
    : state(platform), call(host_call), function(api_function) {
  if (call.argument_count() != function.arity) {
    throw InputError(call.range().place(), fmt::format("`{}` takes {} arguments, not {}", function.name, function.arity,
                                                       call.argument_count()));
  }
  for (size_t index = 0; index < function.arity; ++index) {
    arguments_[index] = decided(call, call.argument(index), call.argument_type(index));
  }
}

void Request::unsupported(std::string_view what) const {
  throw Unsupported(call.range().place(), fmt::format("`{}`: {} is not modelled", function.name, what));
}

void Request::reject_in_callback(std::string_view action) const {
  const CallbackThread* thread = state.callbacks.running();
  if (thread == nullptr || thread->purpose == CallbackThread::Purpose::Build) return;
  throw Rejection{CL_INVALID_OPERATION, fmt::format("a callback must not {}", action), {}, true};
}

void Request::note_use(Counted& object) const {
  const CallbackThread* thread = state.callbacks.running();
  if (thread == nullptr || thread->subject == object.handle) return;
  state.timeline.drop_retired(object.callback_users);
  object.callback_users.add(thread->start);
  object.callback_use = call.range();
}

void Request::check_last_release(const ObjectKind& kind, const Counted& object) const {
  const Label release{call.range().place(), "its last reference is released here"};
  if (!state.timeline.precedes(object.callback_users, state.pending.polled)) {
    call.report({Kind::HostRace,
                 fmt::format("the host releases the {} while a callback may still use it", kind.noun),
                 {release, {object.callback_use.place(), "the callback uses it"}},
                 {{"help", "wait for the callback first, or retain the object for it"}}});
  }
  if (kind.handle == HandleKind::Event || state.graph.is_empty()) return;
  if (const Order held = state.graph.held_commands(); !held.held.empty()) {
    Diagnostic diagnostic{
        Kind::ApiMisuse,
        fmt::format("`{}` is undefined while a command waits for a user event that has no status", function.name),
        {release}};
    state.graph.explain(held, diagnostic);
    call.report(std::move(diagnostic));
  }
}

Value Request::element(Value array, uint64_t index, ir::Scalar type) {
  const Value address = offset_by(array, index * ir::size_of(type));
  // What a driver does with the garbage beyond an array is anyone's guess.
  if (!call.touch(address, ir::size_of(type), false)) call.end_program();
  return decided(call, call.load(address, type), type);
}

semantics::Triple Request::triple(size_t index, const char* name) {
  require(has(index), CL_INVALID_VALUE, "`{}` is null", name);
  semantics::Triple result;
  for (size_t i = 0; i < result.size(); ++i) result[i] = element(arguments_[index], i, ir::Scalar::I64).bits;
  return result;
}

std::vector<uint64_t> Request::properties(size_t index, cl_int error) {
  std::vector<uint64_t> list;
  while (has(index)) {
    const uint64_t key = element(arguments_[index], list.size(), ir::Scalar::I64).bits;
    for (size_t i = 0; i < list.size(); i += 2) require(list[i] != key, error, "property {:#x} is given twice", key);
    list.push_back(key);
    if (key == 0) break;
    list.push_back(element(arguments_[index], list.size(), ir::Scalar::I64).bits);
  }
  return list;
}

void Request::put(size_t index, ir::Scalar type, uint64_t bits) {
  if (has(index)) call.store(arguments_[index], type, Value::of(bits));
}

void Request::put_bytes(Value destination, std::string_view bytes) {
  if (bytes.empty() || !call.touch(destination, bytes.size(), true)) return;
  const semantics::Location location = call.memory().locate(destination);
  call.memory().edit(location.object).contents.write_bytes(location.offset, bytes);
}

Value Request::answer(const Answer& answer) {
  const size_t destination_index = function.arity - 2U;
  if (has(destination_index)) {
    const uint64_t room = number(destination_index - 1);
    require(room >= answer.size(), CL_INVALID_VALUE, "the answer takes {} bytes, but the size given is {}",
            answer.size(), room);
    const Value destination = arguments_[destination_index];
    for (size_t i = 0; i < answer.values.size(); ++i) {
      call.store(offset_by(destination, i * ir::size_of(answer.type)), answer.type, answer.values[i]);
    }
    put_bytes(destination, answer.bytes);
  }
  put(destination_index + 1, ir::Scalar::I64, answer.size());
  return kSuccess;
}

void Request::reject_query() const { reject(CL_INVALID_VALUE, "the device does not know this query"); }

void Request::require_device(Value handle) const {
  if (handle != Value::of(kDevice))
    reject_handle({HandleKind::Device, CL_INVALID_DEVICE, "device"}, handle, CL_INVALID_DEVICE);
}

// Which platform a null handle means is up to the implementation. The ICD loader takes the first.
void Request::require_platform(Value handle) const {
  require(handle.is_null() || handle == Value::of(kPlatform), CL_INVALID_PLATFORM, "the platform is not valid");
}

void Request::require_devices(size_t count_index, size_t list_index) {
  require((number(count_index) != 0) == has(list_index), CL_INVALID_VALUE,
          "the number of devices is {}, but their list is {}", number(count_index), has(list_index) ? "given" : "null");
  for (uint64_t i = 0; i < number(count_index); ++i) {
    require_device(element(arguments_[list_index], i, ir::Scalar::Pointer));
  }
}

void Request::reject_released(const ObjectKind& kind, const Counted& object) {
  throw Rejection{kind.error,
                  fmt::format("the {} has been released", kind.noun),
                  {{object.released.place(), "its last reference is released here"},
                   {object.created.place(), "it is created here"}},
                  true};
}

void Request::reject_handle(const ObjectKind& kind, Value handle, cl_int error) {
  if (handle.is_null()) reject(error, "the {} is null", kind.noun);
  reject(error, "what is given as the {} is not one", kind.noun);
}

}  // namespace clverify::models::opencl
