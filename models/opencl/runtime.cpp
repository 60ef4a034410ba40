#include "models/opencl/runtime.h"

#include <cctype>
#include <unordered_map>

#include "models/opencl/commands.h"
#include "models/opencl/program_end.h"
#include "support/error.h"

namespace clverify::models::opencl {

using semantics::Value;

namespace {

const ApiFunction* find_api_function(std::string_view name) {
  static const std::unordered_map<std::string_view, const ApiFunction*> kByName = [] {
    std::unordered_map<std::string_view, const ApiFunction*> by_name;
    for (const std::span<const ApiFunction> functions :
         {platform_functions(), queue_functions(), event_functions(), memory_functions(), transfer_functions(),
          mapping_functions(), image_functions(), image_transfer_functions(), sampler_functions(), svm_functions(),
          program_functions(), kernel_functions(), argument_functions(), launch_functions()}) {
      for (const ApiFunction& function : functions) by_name.emplace(function.name, &function);
    }
    return by_name;
  }();
  const auto found = kByName.find(name);
  return found == kByName.end() ? nullptr : found->second;
}

Attempt attempt_of(const Request& request) {
  const ApiFunction& function = request.function;
  const bool has_subject = function.role == Role::Enqueues || function.name.starts_with("clSetKernelArg");
  return {function.name, function.role, has_subject ? request.number(1) : 0};
}

RangeAccess located(const semantics::Memory& memory, const HostAccess& access) {
  const semantics::Location location = memory.locate(access.pointer);
  return {{{}, access.range}, location.object, {location.offset, location.offset + access.size}, access.writes};
}

Diagnostic host_fault(Kind kind, const RangeAccess& access, std::string_view object, std::string_view problem,
                      Label cause, std::string help) {
  const std::string action = fmt::format("{} {}", access.writes ? "writes" : "reads", object);
  Diagnostic diagnostic{kind, fmt::format("the host {} {}", action, problem)};
  access.actor.label(diagnostic.labels, action);
  diagnostic.labels.push_back(std::move(cause));
  diagnostic.notes.push_back({"help", std::move(help)});
  return diagnostic;
}

// Whether the mappings that the bytes lie in, or should lie in, allow the access.
std::optional<Diagnostic> mapping_fault(const State& state, const semantics::Memory& memory,
                                        const RangeAccess& access) {
  const SharedMemory& shared = state.shared;
  const semantics::Object& object = memory[access.object];
  if (const auto unmap = shared.unmapped_at.find(access.object); unmap != shared.unmapped_at.end()) {
    return host_fault(Kind::ApiMisuse, access, "a mapped region", "after unmapping it",
                      {unmap->second.place(), "it is unmapped here"}, "unmap it only after its last use");
  }
  if (!object.holds(access.range.begin, access.range.size())) return std::nullopt;
  const auto svm = shared.svm.find(access.object);
  for (uint64_t offset = access.range.begin; offset < access.range.end;) {
    const Mapping* mapping = shared.mapping_at(access.object, offset);
    if (mapping == nullptr) {
      if (svm == shared.svm.end() || svm->second.is_fine_grained) break;
      return host_fault(Kind::ApiMisuse, access, name_of(object), "without mapping it",
                        {object.origin.place(), "coarse-grained SVM is allocated here"},
                        "put the access between `clEnqueueSVMMap` and `clEnqueueSVMUnmap`");
    }
    if (!is_known_complete(state, mapping->ready)) {
      return host_fault(Kind::HostRace, access, name_of(object), "before its map is known to be complete",
                        {mapping->actor.site.place(), "this map does not block"},
                        "make the map blocking, or wait for it");
    }
    if (access.writes && !mapping->writes()) {
      return host_fault(Kind::ApiMisuse, access, name_of(object), "through a mapping that is only for reading",
                        {mapping->actor.site.place(), "it is mapped here"}, "add CL_MAP_WRITE to the flags");
    }
    offset = mapping->host.range.end;
  }
  return std::nullopt;
}

}  // namespace

Runtime::Runtime(Driver& driver, const std::optional<std::filesystem::path>& device_profile)
    : Runtime(driver, device_profile ? Device::read_profile(*device_profile) : Device()) {}

Runtime::Runtime(Driver& driver, Device device) : state_(std::make_unique<State>()) {
  state_->driver = &driver;
  state_->device = std::make_shared<const Device>(std::move(device));
  state_->device_type = state_->device->number(CL_DEVICE_TYPE);
}

Runtime::Runtime(const Runtime& other) : state_(std::make_unique<State>(*other.state_)) {}
Runtime::Runtime(Runtime&& other) noexcept = default;
Runtime::~Runtime() = default;

Runtime& Runtime::operator=(Runtime other) noexcept {
  state_ = std::move(other.state_);
  return *this;
}

bool Runtime::provides(std::string_view name) {
  return name.size() > 2 && name.starts_with("cl") && std::isupper(static_cast<unsigned char>(name[2])) != 0;
}

Value Runtime::call(Call& call) {
  const ApiFunction* function = find_api_function(call.name());
  if (function == nullptr) {
    throw Unsupported(call.range().place(),
                      fmt::format("`{}` is not modelled: only the core OpenCL API is, without interop, sub-devices, "
                                  "native kernels or vendor extensions",
                                  call.name()));
  }
  Request request(*state_, call, *function);
  Value result;
  Value code = kSuccess;
  try {
    result = function->model(request);
    state_->failures.on_success(attempt_of(request));
  } catch (const Rejection& rejection) {
    code = Value::of(static_cast<uint32_t>(rejection.code));
    code.taint = result.taint = state_->failures.add(call, attempt_of(request), rejection);
    if (function->result == ApiFunction::Result::Code) result = code;
  }
  if (function->result == ApiFunction::Result::Object && request.has(function->arity - 1U)) {
    call.store(request[function->arity - 1U], ir::Scalar::I32, code);
  }
  return result;
}

void Runtime::on_failure_tested(semantics::TaintId taint) { state_->failures.on_tested(taint); }

void Runtime::on_callback_entered() {
  state_->running_callbacks.push_back(std::move(state_->due_callbacks.front()));
  state_->due_callbacks.pop_front();
}

void Runtime::on_callback_returned() { state_->running_callbacks.pop_back(); }

bool Runtime::watches(semantics::ObjectId object) const {
  return state_->pending.has(object) || state_->shared.watches(object) || !state_->running_callbacks.empty() ||
         state_->callback_writes.contains(object);
}

std::optional<Fault> Runtime::fault_of(const semantics::Memory& memory, const HostAccess& access) const {
  const RangeAccess bytes = located(memory, access);
  if (std::optional<Diagnostic> fault = mapping_fault(*state_, memory, bytes)) return Fault{std::move(*fault)};
  if (const std::optional<Conflict> conflict =
          state_->pending.find_conflict(state_->timeline, state_->known(), bytes)) {
    Diagnostic race = conflict->describe(memory);
    if (access.is_return) {
      const std::string variable = name_of(memory[bytes.object]);
      race.message =
          fmt::format("{} may still be using {} when its function returns", conflict->earlier.actor.name(), variable);
      race.labels.front().text = fmt::format("{} ends here", variable);
    }
    return Fault{std::move(race), conflict->is_sure()};
  }
  return access.writes ? std::nullopt : state_->shared.check_host_read(memory, bytes);
}

std::optional<Fault> Runtime::on_host_access(const semantics::Memory& memory, const HostAccess& access) {
  const RangeAccess bytes = located(memory, access);
  if (const auto written = state_->callback_writes.find(bytes.object);
      !access.writes && written != state_->callback_writes.end() &&
      written->second.bytes.find(bytes.range) != nullptr) {
    learn(*state_, Clock(written->second.clock));
  }
  std::optional<Fault> fault = fault_of(memory, access);
  if (!access.writes) return fault;
  if (!fault) state_->shared.on_host_write(bytes);
  if (!state_->running_callbacks.empty()) {
    CallbackWrites& written = state_->callback_writes[bytes.object];
    written.clock.add(state_->known());
    written.bytes.assign(bytes.range, true);
  }
  return fault;
}

void Runtime::finish(Call& call, std::optional<int> exit_status) {
  state_->failures.report(call, exit_status);
  if (exit_status != 0) return;
  report_held_commands(*state_, call);
  report_leaks(*state_, call);
}

}  // namespace clverify::models::opencl
