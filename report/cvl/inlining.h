// Which values of a kernel need no variable in C, because they can be written out where they are used.
#pragma once

#include <vector>

#include "ir/module.h"

namespace clverify::report {

// Nothing computes it where it stands: a constant, a parameter, a phi, an unset value or the address of a global.
constexpr bool is_given(ir::Op op) {
  using enum ir::Op;
  return op == Constant || op == Parameter || op == Phi || op == Undefined || op == GlobalAddress;
}

struct Inlining {
  explicit Inlining(const ir::Function& kernel);

  // By ValueId.
  std::vector<bool> is_used;
  std::vector<bool> is_inlined;
  std::vector<bool> is_left_out;  // unused and without effect, or a check that compiling makes again
  std::vector<bool> is_ghost;     // it must be written inside `$ghost`
};

}  // namespace clverify::report
