// What is known of the host's functions without running them. Each answer is worked out on first use.
#pragma once

#include <map>
#include <unordered_map>
#include <vector>

#include "ir/control_flow.h"
#include "semantics/interpreter.h"

namespace clverify::checker::host {

class Flows {
 public:
  const ir::ControlFlow& of(const ir::Function& function);

  // Of the loops that the frame is in, from the innermost outwards.
  std::vector<ir::BlockId> headers_around(const semantics::Frame& frame);

  bool is_used(const ir::Function& function, ir::ValueId value);

  // Whether the value that it has at the start of `block` can still be read.
  bool is_live(const ir::Function& function, ir::ValueId value, ir::BlockId block);

 private:
  const std::vector<ir::ValueId>& users_of(const ir::Function& function, ir::ValueId value);

  std::unordered_map<const ir::Function*, ir::ControlFlow> flows_;
  std::unordered_map<const ir::Function*, std::vector<std::vector<ir::ValueId>>> users_;
  std::map<const ir::Instruction*, std::vector<bool>> live_blocks_;
};

}  // namespace clverify::checker::host
