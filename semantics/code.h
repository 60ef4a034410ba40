// A function laid out for the interpreter: one flat array of steps, with constants and phis taken out of the way.
#pragma once

#include <vector>

#include "ir/module.h"
#include "semantics/value.h"

namespace clverify::semantics {

struct Step {
  ir::Operation operation;  // for any op; the widths matter for pure ones
  ir::ValueId result = ir::kNone;
  std::array<ir::ValueId, 3> operands{};  // missing ones repeat the first; a terminator's last two are its edges
  const ir::Instruction* instruction = nullptr;
};

struct Edge {
  struct Move {
    ir::ValueId to = ir::kNone;
    ir::ValueId from = ir::kNone;
  };

  ir::BlockId target = ir::kNone;
  uint32_t position = 0;  // of the target's first step
  uint32_t cost = 0;      // the target's length
  bool moves_overlap = false;
  std::vector<Move> moves;  // the target's phis
};

struct Code {
  Code(Context& context, const ir::Function& function);

  const Edge& edge(const ir::Function& function, ir::BlockId from, ir::BlockId to) const;

  std::vector<Step> steps;
  std::vector<Edge> edges;
  std::vector<uint32_t> first_edge;    // of each block
  std::vector<Value> first_registers;  // constants, and unset variables
  std::vector<ir::ValueId> parameters;
  std::vector<uint8_t> breakpoints;  // for each block
  std::vector<bool> escapes;         // for each Allocate, whether its address may outlive the call
};

}  // namespace clverify::semantics
