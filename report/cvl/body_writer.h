// Writes the blocks of a flattened kernel as C's `if` and `while`, with `goto` where those do not reach.
#pragma once

#include <string>

#include "report/cvl/value_writer.h"

namespace clverify::report {

// The declarations and statements between the braces of the function.
std::string write_body(const ir::Function& kernel, ValueWriter& values);

}  // namespace clverify::report
