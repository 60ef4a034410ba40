// Which addresses a function lets out of its sight.
#pragma once

#include <vector>

#include "ir/module.h"

namespace clverify::ir {

// For each Allocate, whether its address is used for anything but accessing it.
std::vector<bool> find_escapes(const Function& function);

}  // namespace clverify::ir
