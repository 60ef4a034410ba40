// Finds out where the text of a program came from, so that findings point at lines that the user wrote.
#pragma once

#include <memory>
#include <span>
#include <string>

#include "models/opencl/driver.h"

namespace clverify::models::opencl {

// One of the strings of clCreateProgramWithSource.
struct SourceString {
  semantics::Value pointer;
  std::string text;
};

// The strings joined: a file that the host read if they are one, and otherwise a text whose lines have origins in the
// host's string literals and files.
std::shared_ptr<const SourceFile> trace_source(Driver& driver, Call& call, std::span<const SourceString> strings);

}  // namespace clverify::models::opencl
