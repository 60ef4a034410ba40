// Which values of a kernel need no variable in C, because they can be written out where they are used.
#pragma once

#include <vector>

#include "ir/module.h"

namespace clverify::report {

struct Inlining {
  explicit Inlining(const ir::Function& kernel);

  // By ValueId.
  std::vector<bool> is_used;
  std::vector<bool> is_inlined;
  std::vector<bool> is_left_out;  // unused and without effect, or a check that C makes by itself
  std::vector<bool> is_ghost;     // it must be written inside `$ghost`
};

// The divisor, if the instruction is a check that it is not zero.
std::optional<ir::ValueId> checked_divisor(const ir::Function& kernel, const ir::Instruction& check);

}  // namespace clverify::report
