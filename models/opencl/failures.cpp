// A rejected call is an error unless the host tests its result and recovers: it tries again with success or, if the
// call enqueues nothing, carries on without it. Only the end of the program shows which, so findings wait until then.
// The error code and the null handle carry a taint, by which the interpreter tells when they decide a branch.
#include "models/opencl/failures.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <tuple>

namespace clverify::models::opencl {
namespace {

// By negated code, from CL_SUCCESS and from CL_INVALID_VALUE.
constexpr std::array kRuntimeErrors{"CL_SUCCESS",
                                    "CL_DEVICE_NOT_FOUND",
                                    "CL_DEVICE_NOT_AVAILABLE",
                                    "CL_COMPILER_NOT_AVAILABLE",
                                    "CL_MEM_OBJECT_ALLOCATION_FAILURE",
                                    "CL_OUT_OF_RESOURCES",
                                    "CL_OUT_OF_HOST_MEMORY",
                                    "CL_PROFILING_INFO_NOT_AVAILABLE",
                                    "CL_MEM_COPY_OVERLAP",
                                    "CL_IMAGE_FORMAT_MISMATCH",
                                    "CL_IMAGE_FORMAT_NOT_SUPPORTED",
                                    "CL_BUILD_PROGRAM_FAILURE",
                                    "CL_MAP_FAILURE",
                                    "CL_MISALIGNED_SUB_BUFFER_OFFSET",
                                    "CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST",
                                    "CL_COMPILE_PROGRAM_FAILURE",
                                    "CL_LINKER_NOT_AVAILABLE",
                                    "CL_LINK_PROGRAM_FAILURE",
                                    "CL_DEVICE_PARTITION_FAILED",
                                    "CL_KERNEL_ARG_INFO_NOT_AVAILABLE"};
constexpr std::array kUsageErrors{"CL_INVALID_VALUE",
                                  "CL_INVALID_DEVICE_TYPE",
                                  "CL_INVALID_PLATFORM",
                                  "CL_INVALID_DEVICE",
                                  "CL_INVALID_CONTEXT",
                                  "CL_INVALID_QUEUE_PROPERTIES",
                                  "CL_INVALID_COMMAND_QUEUE",
                                  "CL_INVALID_HOST_PTR",
                                  "CL_INVALID_MEM_OBJECT",
                                  "CL_INVALID_IMAGE_FORMAT_DESCRIPTOR",
                                  "CL_INVALID_IMAGE_SIZE",
                                  "CL_INVALID_SAMPLER",
                                  "CL_INVALID_BINARY",
                                  "CL_INVALID_BUILD_OPTIONS",
                                  "CL_INVALID_PROGRAM",
                                  "CL_INVALID_PROGRAM_EXECUTABLE",
                                  "CL_INVALID_KERNEL_NAME",
                                  "CL_INVALID_KERNEL_DEFINITION",
                                  "CL_INVALID_KERNEL",
                                  "CL_INVALID_ARG_INDEX",
                                  "CL_INVALID_ARG_VALUE",
                                  "CL_INVALID_ARG_SIZE",
                                  "CL_INVALID_KERNEL_ARGS",
                                  "CL_INVALID_WORK_DIMENSION",
                                  "CL_INVALID_WORK_GROUP_SIZE",
                                  "CL_INVALID_WORK_ITEM_SIZE",
                                  "CL_INVALID_GLOBAL_OFFSET",
                                  "CL_INVALID_EVENT_WAIT_LIST",
                                  "CL_INVALID_EVENT",
                                  "CL_INVALID_OPERATION",
                                  "CL_INVALID_GL_OBJECT",
                                  "CL_INVALID_BUFFER_SIZE",
                                  "CL_INVALID_MIP_LEVEL",
                                  "CL_INVALID_GLOBAL_WORK_SIZE",
                                  "CL_INVALID_PROPERTY",
                                  "CL_INVALID_IMAGE_DESCRIPTOR",
                                  "CL_INVALID_COMPILER_OPTIONS",
                                  "CL_INVALID_LINKER_OPTIONS",
                                  "CL_INVALID_DEVICE_PARTITION_COUNT",
                                  "CL_INVALID_PIPE_SIZE",
                                  "CL_INVALID_DEVICE_QUEUE",
                                  "CL_INVALID_SPEC_ID",
                                  "CL_MAX_SIZE_RESTRICTION_EXCEEDED"};

}  // namespace

std::string error_name(cl_int code) {
  const auto runtime = static_cast<size_t>(-int64_t{code});
  const auto usage = static_cast<size_t>(int64_t{CL_INVALID_VALUE} - code);
  if (runtime < kRuntimeErrors.size()) return kRuntimeErrors[runtime];
  return usage < kUsageErrors.size() ? kUsageErrors[usage] : fmt::format("error {}", code);
}

semantics::TaintId Failures::add(Call& call, const Attempt& attempt, const Rejection& rejection) {
  const auto known = std::find_if(failures_.begin(), failures_.end(), [&](const Failure& failure) {
    return failure.site == call.range() && failure.code == rejection.code && failure.attempt.subject == attempt.subject;
  });
  if (known != failures_.end()) {
    known->is_retried = known->has_prepared_more = known->has_enqueued_more = false;
    return known->taint;
  }

  Diagnostic diagnostic{Kind::ApiMisuse};
  if (rejection.is_undefined) {
    diagnostic.message = fmt::format("`{}` is undefined: {}", attempt.function, rejection.reason);
    diagnostic.labels.push_back({call.range().place(), "a driver may crash here"});
  } else {
    diagnostic.message = fmt::format("`{}` fails: {}", attempt.function, rejection.reason);
    diagnostic.labels.push_back({call.range().place(), fmt::format("returns {}", error_name(rejection.code))});
  }
  diagnostic.labels.insert(diagnostic.labels.end(), rejection.related.begin(), rejection.related.end());
  if (rejection.is_undefined) {
    call.report(std::move(diagnostic));
    return 0;
  }

  const semantics::TaintId taint =
      call.context().add_taint({semantics::Taint::Cause::Failure, std::string(attempt.function), call.range()});
  failures_.push_back({attempt, call.range(), rejection.code, std::move(diagnostic), taint});
  return taint;
}

void Failures::on_tested(semantics::TaintId taint) {
  for (Failure& failure : failures_) failure.is_tested |= failure.taint == taint;
}

void Failures::on_success(const Attempt& attempt) {
  for (Failure& failure : failures_) {
    if (!failure.is_tested) continue;
    failure.is_retried |= attempt.role != Role::WindsUp && attempt.function == failure.attempt.function &&
                          attempt.subject == failure.attempt.subject;
    failure.has_prepared_more |= attempt.role == Role::Prepares;
    failure.has_enqueued_more |= attempt.role == Role::Enqueues;
  }
}

bool Failures::is_like(const Failures& earlier) const {
  const auto progress = [](const Failure& f) {
    return std::tie(f.is_tested, f.is_retried, f.has_prepared_more, f.has_enqueued_more);
  };
  return std::equal(failures_.begin(), failures_.end(), earlier.failures_.begin(), earlier.failures_.end(),
                    [&](const Failure& a, const Failure& b) { return progress(a) == progress(b); });
}

void Failures::report(Call& call, std::optional<int> exit_status) const {
  for (const Failure& failure : failures_) {
    const bool carries_on = failure.has_enqueued_more || (failure.has_prepared_more && exit_status == 0);
    Diagnostic diagnostic = failure.diagnostic;
    diagnostic.recovered = failure.is_retried || (failure.attempt.role != Role::Enqueues && carries_on);
    diagnostic.notes.push_back({"note", diagnostic.recovered ? "the program tests the result, and recovers"
                                        : failure.is_tested  ? "the program tests the result, but does not recover"
                                                             : "the program never tests the result"});
    call.report(std::move(diagnostic));
  }
}

}  // namespace clverify::models::opencl
