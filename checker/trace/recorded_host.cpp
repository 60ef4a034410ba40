// Arrays and strings become objects that last for one call. Handles, mappings and SVM are translated from the driver's
// addresses to the model's. All other pointers lead into one object that stands for the process's address space, so
// transfers that share host memory conflict as they really would. A snapshot in the trace is what the host wrote there.
#include "checker/trace/recorded_host.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <nlohmann/json.hpp>

#include "models/opencl/api.h"
#include "models/opencl/failures.h"
#include "support/error.h"

namespace clverify::checker::trace {

using nlohmann::json;
using semantics::Value;

namespace {

constexpr uint64_t kAddressSpaceBytes = uint64_t{1} << 57;
constexpr uint64_t kWordBytes = 8;

uint64_t address_in(const json& text) { return std::strtoull(text.get<std::string>().c_str(), nullptr, 16); }

uint64_t word_at(std::string_view bytes, size_t offset) {
  uint64_t word = 0;
  std::memcpy(&word, bytes.data() + offset, sizeof word);
  return word;
}

}  // namespace

RecordedHost::RecordedHost(semantics::Context& context, const TraceFile& trace, CallSites& sites,
                           models::opencl::Runtime& runtime, Outcome& outcome)
    : context_(context),
      trace_(trace),
      sites_(sites),
      runtime_(runtime),
      outcome_(outcome),
      address_space_(memory_.add({.name = "host memory", .size = kAddressSpaceBytes})) {}

void RecordedHost::replay(const RecordedCall& call) {
  context_.deadline.enforce();
  line_ = call.line;
  trace_.read_records(call, [this](const json& start, const json& end) { perform(start, end); });
  for (const semantics::ObjectId object : std::exchange(temporaries_, {})) memory_.release(object, true);
}

void RecordedHost::perform(const json& start, const json& end) {
  name_ = start.at("call").get<std::string>();
  range_ = sites_.range_of(start, line_);
  arguments_.clear();
  last_result_ = {};
  for (const json& argument : start.at("arguments")) arguments_.push_back(value_of(argument));
  if (name_ == "clSVMAlloc" && (start["arguments"].at(1).get<uint64_t>() & CL_MEM_SVM_FINE_GRAIN_BUFFER) != 0) {
    throw Unsupported(range_.place(), "a trace does not show what the host does with fine-grained SVM");
  }
  for (const json* record : {&start, &end}) {
    if (record->contains("memory")) restore_memory((*record)["memory"]);
  }

  const size_t earlier_findings = outcome_.findings.size();
  const Value result = runtime_.call(*this);
  // Whether the program tests a result is not recorded. Whether it recovers is.
  if (result.taint != 0) runtime_.on_failure_tested(result.taint);
  const cl_int code = end.value("code", CL_SUCCESS);
  if (code == CL_SUCCESS) {
    note_results(start, end, result);
  } else if (result.taint == 0 && code != CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST &&
             outcome_.findings.size() == earlier_findings) {
    throw Unsupported(range_.place(),
                      fmt::format("the driver failed `{}` with {}, for a reason that the trace does not show", name_,
                                  models::opencl::error_name(code)));
  }
}

Value RecordedHost::value_of(const json& argument) {
  if (argument.is_null()) return {};
  if (argument.is_number()) return Value::of(argument.get<uint64_t>());
  if (argument.is_array()) {
    const Value array = temporary({}, argument.size() * kWordBytes);
    for (size_t i = 0; i < argument.size(); ++i) {
      memory_.store(context_, Value::pointer(array.object, i * kWordBytes), ir::Scalar::Pointer, value_of(argument[i]),
                    {});
    }
    return array;
  }
  if (argument == "device") return Value::of(models::opencl::kDevice);
  if (argument == "result") return last_result_ = temporary({}, kWordBytes);
  if (argument == "callback")
    throw Unsupported(range_.place(), fmt::format("a trace does not show the callback of `{}`", name_));
  if (argument.is_string()) return handle_named(address_in(argument));
  if (argument.contains("address")) return pointer_to(argument["address"].get<uint64_t>());
  if (!argument.contains("bytes")) {
    const std::string text = argument.contains("data") ? trace_.data(argument["data"].get<std::string>(), line_)
                                                       : argument.at("text").get<std::string>();
    return temporary(text, text.size() + 1);
  }
  const std::optional<std::string> bytes = from_base64(argument["bytes"].get<std::string>());
  if (!bytes) trace_.damaged(line_, "an argument is not in Base64");
  const Value pointer =
      temporary(*bytes, std::max<uint64_t>(bytes->size(), name_ == "clCreateProgramWithIL" ? kAddressSpaceBytes : 0));
  // The layer does not know the types of a kernel's parameters.
  if (name_ == "clSetKernelArg" && bytes->size() == kWordBytes && handles_.contains(word_at(*bytes, 0))) {
    memory_.store(context_, pointer, ir::Scalar::Pointer, handles_.at(word_at(*bytes, 0)), {});
  }
  return pointer;
}

Value RecordedHost::temporary(std::string_view bytes, uint64_t size) {
  semantics::Object object{.name = "an argument", .size = size};
  object.contents.write_bytes(0, bytes);
  return Value::pointer(temporaries_.emplace_back(memory_.add(std::move(object))));
}

// One that no call returned is no handle to the model either.
Value RecordedHost::handle_named(uint64_t address) const {
  const auto known = handles_.find(address);
  return known != handles_.end() ? known->second : Value::of(1);
}

const std::pair<const uint64_t, RecordedHost::Window>* RecordedHost::window_at(uint64_t address) const {
  const auto next = windows_.upper_bound(address);
  if (next == windows_.begin()) return nullptr;
  const auto& window = *std::prev(next);
  return address - window.first < window.second.size && memory_[window.second.start.object].is_live ? &window : nullptr;
}

Value RecordedHost::pointer_to(uint64_t address) const {
  const auto* window = window_at(address);
  if (window == nullptr) return Value::pointer(address_space_, address);
  return Value::pointer(window->second.start.object, window->second.start.bits + (address - window->first));
}

void RecordedHost::restore_memory(const json& snapshot) {
  const auto address = snapshot.at("address").get<uint64_t>();
  const Value start = pointer_to(address);
  const auto* window = window_at(address);
  const bool has_same_layout = window == nullptr || window->second.has_same_layout;
  const uint64_t size = has_same_layout ? snapshot.at("size").get<uint64_t>() : window->second.size;
  // Bytes that a pending command writes are whatever it makes them.
  if (!memory_[start.object].holds(start.bits, size) || runtime_.fault_of(memory_, {start, size, false, range_}))
    return;
  if (!snapshot.contains("data") || !has_same_layout) {
    memory_.fill(start, size, semantics::Run::unknown(context_.add_unknown("bytes that were not recorded", false)));
    return;
  }
  const std::string bytes = trace_.data(snapshot["data"].get<std::string>(), line_);
  if (bytes.size() != size) trace_.damaged(line_, "a snapshot has the wrong size");
  const semantics::ByteRange range{start.bits, start.bits + size};
  if (runtime_.watches(start.object)) {
    if (memory_[start.object].contents.read_bytes(context_, range) == bytes) return;
    if (std::optional<models::opencl::Fault> fault = runtime_.on_host_access(memory_, {start, size, true, range_})) {
      fault->labels.front().text = "by this call, the host has changed the bytes";
      fault->is_sure ? report(std::move(*fault)) : suspect(*fault);
    }
  }
  memory_.fill(start, size, {.pattern = std::make_shared<const std::string>(bytes)});
  if (memory_[start.object].space == ir::Space::Global) translate_pointers(start, bytes);
}

// SVM may hold pointers into SVM.
void RecordedHost::translate_pointers(Value start, std::string_view bytes) {
  for (uint64_t at = -start.bits % kWordBytes; at + kWordBytes <= bytes.size(); at += kWordBytes) {
    const Value target = pointer_to(word_at(bytes, at));
    if (target.object == address_space_) continue;
    memory_.store(context_, Value::pointer(start.object, start.bits + at), ir::Scalar::Pointer, target, {});
  }
}

void RecordedHost::note_results(const json& start, const json& end, Value result) {
  if (result.taint != 0) return;
  if (end.contains("event")) handles_[address_in(end["event"])] = load(last_result_, ir::Scalar::Pointer);
  if (!end.contains("result")) return;
  const uint64_t address = address_in(end["result"]);
  if (result.object == semantics::kNoObject) {
    handles_[address] = result;
  } else if (result.object != address_space_) {
    Window window{memory_[result.object].size.value_or(0) - result.bits, result};
    if (end.contains("pitches")) {
      const auto is_same = [&](size_t index) {
        return start["arguments"].at(6 + index).is_null() ||
               load(arguments_[6 + index], ir::Scalar::I64).bits == end["pitches"].at(index);
      };
      window.has_same_layout = is_same(0) && is_same(1);
    }
    if (window.size > UINT64_MAX - address) trace_.damaged(line_, "a mapping lies past the end of memory");
    windows_.erase(windows_.lower_bound(address), windows_.lower_bound(address + window.size));
    windows_.emplace(address, window);
  }
}

Value RecordedHost::decide(Value value, ir::Scalar /*type*/) {
  if (value.is_symbolic) trace_.damaged(line_, "an argument has no value");
  return value;
}

Value RecordedHost::load(Value pointer, ir::Scalar type) {
  return touch(pointer, ir::size_of(type), false) ? memory_.load(context_, pointer, type).value : Value();
}

void RecordedHost::store(Value pointer, ir::Scalar type, Value value) {
  if (touch(pointer, ir::size_of(type), true)) memory_.store(context_, pointer, type, value, {});
}

// The extents of the host's own arrays are not recorded, so only mappings and SVM can be overrun.
bool RecordedHost::touch(Value pointer, uint64_t bytes, bool writes) {
  const semantics::Object& object = memory_[pointer.object];
  if (object.holds(pointer.bits, bytes)) return true;
  report({Kind::OutOfBounds,
          fmt::format("`{}` {} {} bytes at offset {} of `{}`, which has {}", name_, writes ? "writes" : "reads", bytes,
                      pointer.bits, object.name, object.size.value_or(0)),
          {{range_.place(), "in this call"}}});
  return false;
}

std::string RecordedHost::string(Value pointer, uint64_t limit) {
  const semantics::Object& object = memory_[pointer.object];
  const bool is_temporary = std::find(temporaries_.begin(), temporaries_.end(), pointer.object) != temporaries_.end();
  if (!is_temporary || pointer.bits != 0) trace_.damaged(line_, "an argument is not a string");
  const std::string bytes =
      object.contents.read_bytes(context_, {0, std::min(limit, object.size.value_or(0))}).value_or("");
  return bytes.substr(0, bytes.find('\0'));
}

void RecordedHost::call_back(Value /*function*/, std::vector<Value> /*arguments*/) {
  trace_.damaged(line_, "a callback cannot be recorded");
}

// Without the program's lines, every round of a loop is at another line of the trace.
void RecordedHost::report(Diagnostic diagnostic) {
  const bool is_repeat = std::any_of(outcome_.findings.begin(), outcome_.findings.end(), [&](const Finding& old) {
    return old.diagnostic.message == diagnostic.message && old.diagnostic.recovered == diagnostic.recovered &&
           diagnostic.labels.front().place.file == trace_.path().string();
  });
  if (!is_repeat) outcome_.add({std::move(diagnostic)});
}

void RecordedHost::suspect(const Diagnostic& diagnostic) {
  const std::string text = diagnostic.message + ": that was neither ruled out nor seen in a concrete run";
  suspicions.try_emplace(diagnostic.kind, Label{diagnostic.labels.front().place, text});
}

}  // namespace clverify::checker::trace
