// Calls that the specification rejects, and whether the host recovers from them.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "models/host/call.h"
#include "models/opencl/api.h"

namespace clverify::models::opencl {

// Thrown by the model of a call, before it has changed anything.
struct Rejection {
  cl_int code = CL_INVALID_VALUE;
  std::string reason;
  std::vector<Label> related;
  bool is_undefined = false;  // a driver may crash instead, so no test of the result makes up for it
};

std::string error_name(cl_int code);

// What a call does for the program, which decides what counts as recovering from its failure.
enum class Role : uint8_t {
  Enqueues,
  Prepares,  // creates, sets or asks something
  WindsUp,   // releases, waits or fetches a log: what a program also does when it gives up
};

// A call, as far as it matters for telling a retry from a different request.
struct Attempt {
  std::string_view function;
  Role role = Role::Prepares;
  uint64_t subject = 0;  // the kernel or buffer of a command; the index of a kernel argument
};

class Failures {
 public:
  // Returns the taint that the results of the call carry.
  semantics::TaintId add(Call& call, const Attempt& attempt, const Rejection& rejection);

  void on_tested(semantics::TaintId taint);
  void on_success(const Attempt& attempt);
  bool is_like(const Failures& earlier) const;
  void report(Call& call, std::optional<int> exit_status) const;

 private:
  struct Failure {
    Attempt attempt;
    SourceRange site;
    cl_int code = CL_SUCCESS;
    Diagnostic diagnostic;
    semantics::TaintId taint = 0;
    bool is_tested = false;
    bool is_retried = false;  // these three: with success, after the test
    bool has_prepared_more = false;
    bool has_enqueued_more = false;
  };

  std::vector<Failure> failures_;  // one for each site, code and subject
};

}  // namespace clverify::models::opencl
