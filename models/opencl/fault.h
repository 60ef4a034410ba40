// A finding about bytes that a launch is known to touch, or only may.
#pragma once

#include "support/diagnostic.h"

namespace clverify::models::opencl {

struct Fault : Diagnostic {
  bool is_sure = true;  // otherwise only computing the launch can settle it
};

}  // namespace clverify::models::opencl
