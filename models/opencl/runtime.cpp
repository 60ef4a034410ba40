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

RangeAccess located(const State& state, const semantics::Memory& memory, const HostAccess& access) {
  const semantics::Location location = memory.locate(access.pointer);
  const Actor actor{.site = access.range, .is_callback = state.callbacks.running() != nullptr};
  return {actor, location.object, {location.offset, location.offset + access.size}, access.writes};
}

Diagnostic host_fault(Kind kind, const RangeAccess& access, std::string_view object, std::string_view problem,
                      Label cause, std::string help) {
  const std::string action = fmt::format("{} {}", access.writes ? "writes" : "reads", object);
  Diagnostic diagnostic{kind, fmt::format("{} {} {}", access.actor.name(), action, problem)};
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
    return host_fault(Kind::ApiMisuse, access, "a mapped region", "after its mapping has ended",
                      {unmap->second.place(), "the mapping ends here"}, "unmap it only after its last use");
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
  state_->polls.stall = Stall::None;
  Value result;
  Value code = kSuccess;
  try {
    result = function->model(request);
    state_->failures.on_success(attempt_of(request));
    if (function->role == Role::WindsUp) destroy_unused_contexts(request);
  } catch (const Rejection& rejection) {
    code = Value::of(static_cast<uint32_t>(rejection.code));
    code.taint = result.taint = state_->failures.add(call, attempt_of(request), rejection);
    if (function->result == ApiFunction::Result::Code) result = code;
  }
  if (function->result == ApiFunction::Result::Object && request.has(function->arity - 1U)) {
    call.store(request[function->arity - 1U], ir::Scalar::I32, code);
  }
  state_->callbacks.end_stretch();
  return result;
}

void Runtime::on_failure_tested(semantics::TaintId taint) { state_->failures.on_tested(taint); }

void Runtime::on_callback_entered() { state_->callbacks.on_entered(); }

void Runtime::on_callback_returned(const semantics::Memory& memory) { state_->callbacks.on_returned(*state_, memory); }

bool Runtime::is_flag_access(const semantics::Memory& memory, Value pointer, bool writes) const {
  return writes ? state_->callbacks.running() != nullptr : state_->callbacks.is_flag(memory, pointer);
}

void Runtime::store_flag(Call& call, Value pointer, ir::Scalar type, Value value) {
  state_->polls.stall = Stall::None;
  state_->callbacks.store_flag(*state_, call, pointer, type, value);
}

Value Runtime::load_flag(Call& call, Value pointer, ir::Scalar type) {
  state_->polls.stall = Stall::None;
  return state_->callbacks.load_flag(*state_, call, pointer, type);
}

Stall Runtime::stall() const { return state_->polls.stall; }

bool Runtime::is_poll_choice(smt::Term term) const { return state_->polls.is_choice(term); }

bool Runtime::watches(semantics::ObjectId object) const {
  return state_->pending.has(object) || state_->shared.watches(object) || state_->callbacks.running() != nullptr;
}

std::optional<Fault> Runtime::fault_of(const semantics::Memory& memory, const HostAccess& access) const {
  const RangeAccess bytes = located(*state_, memory, access);
  if (std::optional<Diagnostic> fault = mapping_fault(*state_, memory, bytes)) return Fault{std::move(*fault)};
  if (const std::optional<Conflict> conflict =
          state_->pending.find_conflict(state_->timeline, state_->known().clock, bytes)) {
    Diagnostic race = conflict->describe(memory);
    if (access.ends_variable) {
      const std::string variable = name_of(memory[bytes.object]);
      race.message =
          fmt::format("{} may still be using {} when that variable ends", conflict->earlier.actor.name(), variable);
      race.labels.front().text = fmt::format("{} ends here", variable);
    }
    return Fault{std::move(race), conflict->is_sure()};
  }
  return access.writes ? std::nullopt : state_->shared.check_host_read(memory, bytes);
}

std::optional<Fault> Runtime::on_host_access(const semantics::Memory& memory, const HostAccess& access) {
  std::optional<Fault> fault = fault_of(memory, access);
  RangeAccess bytes = located(*state_, memory, access);
  bytes.is_sure = access.is_sure;
  if (access.writes && !fault) state_->shared.on_host_write(bytes);
  if (!bytes.actor.is_callback) return fault;
  // The host may set a `volatile` flag that a callback only reads.
  if (access.is_volatile && !access.writes) {
    state_->driver->assume("a callback reads `volatile` variables as soon as it may run");
  } else {
    state_->callbacks.note_access(*state_, memory, bytes);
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
