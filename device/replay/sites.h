// What replay needs to know about a kernel's instructions and loops.
#pragma once

#include <vector>

#include "ir/control_flow.h"

namespace clverify::device {

bool is_meeting(const ir::Instruction& instruction);  // a barrier, a collective, an async copy or a wait for one
bool is_access(const ir::Instruction& instruction);

struct Sites {
  explicit Sites(const ir::Function& kernel);

  // The read that a block's innermost waiting loop waits on, or kNone outside waiting loops.
  ir::ValueId waiting_site_of(ir::BlockId block) const;

  ir::ControlFlow flow;
  std::vector<ir::ValueId> waits_on;  // by loop: its first read that another work-item may answer, or kNone
  std::vector<bool> holds_meeting;    // by loop
  bool can_check_assumptions = true;  // none speaks of another work-item, or of what buffers held at the launch
  bool atomics_may_order = false;     // some work-item acts on what an atomic or volatile read tells it
  bool uses_sub_groups = false;
};

}  // namespace clverify::device
