// Source text to IR: preprocess, parse, type-check and lower.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "ir/module.h"
#include "support/deadline.h"

namespace clverify::frontend {

// Compiles and links the units of `origin`, under its options. An `#include` looks in `origin.includes` before the
// file system. A host unit is C-style C++ if its name or `-x c++` says so. Every function comes out simplified
// (ir/passes.h); kernels are not flattened yet. Throws InputError, or Unsupported.
std::shared_ptr<const ir::Module> compile(ir::Language language, ir::Origin origin, const Deadline& deadline = {});

// Splits the options of clBuildProgram at blanks, as drivers do, honouring quotes.
std::vector<std::string> split_options(std::string_view options);

}  // namespace clverify::frontend
