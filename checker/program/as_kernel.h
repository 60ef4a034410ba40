// The work-items of a .cvl program all run one function. Here that function becomes a kernel like any other.
#pragma once

#include <memory>

#include "semantics/launch.h"

namespace clverify::checker {

// The same functions and variables, under the rules of OpenCL C: what is not `$local` or constant is global memory,
// and a parameter that points to a `$texel` is an image.
std::shared_ptr<const ir::Module> as_kernel_module(const std::shared_ptr<const ir::Module>& program);

// A launch of `function`, from a module of `as_kernel_module`, on the program's memory. Its range is left open.
semantics::Launch launch_on(const semantics::Launch& program, const ir::Function& function,
                            std::span<const semantics::Value> arguments, const Deadline& deadline);

}  // namespace clverify::checker
