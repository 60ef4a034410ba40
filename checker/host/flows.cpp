#include "checker/host/flows.h"

namespace clverify::checker::host {

const ir::ControlFlow& Flows::of(const ir::Function& function) {
  return flows_.try_emplace(&function, function).first->second;
}

std::vector<ir::BlockId> Flows::headers_around(const semantics::Frame& frame) {
  const ir::ControlFlow& flow = of(*frame.function);
  std::vector<ir::BlockId> headers;
  for (uint32_t loop = flow.loop_of[semantics::next_instruction(frame).block]; loop != ir::kNone && flow.is_reducible;
       loop = flow.loops[loop].parent) {
    headers.push_back(flow.loops[loop].header);
  }
  return headers;
}

const std::vector<ir::ValueId>& Flows::users_of(const ir::Function& function, ir::ValueId value) {
  std::vector<std::vector<ir::ValueId>>& users = users_[&function];
  if (users.empty()) {
    users.resize(function.instructions.size());
    for (const ir::Block& block : function.blocks) {
      for (const ir::ValueId user : block.instructions) {
        for (const ir::ValueId operand : function[user].operands) users[operand].push_back(user);
      }
    }
  }
  return users[value];
}

bool Flows::is_used(const ir::Function& function, ir::ValueId value) { return !users_of(function, value).empty(); }

// Walks back from each use to the definition. A phi uses its operand at the end of a predecessor.
bool Flows::is_live(const ir::Function& function, ir::ValueId value, ir::BlockId block) {
  const ir::Instruction& definition = function[value];
  if (definition.block == block) return definition.op == ir::Op::Phi;
  std::vector<bool>& live = live_blocks_[&definition];
  if (!live.empty()) return live[block];
  live.resize(function.blocks.size());
  std::vector<ir::BlockId> pending;
  for (const ir::ValueId id : users_of(function, value)) {
    const ir::Instruction& user = function[id];
    for (size_t index = 0; index < user.operands.size(); ++index) {
      if (user.operands[index] != value) continue;
      pending.push_back(user.op == ir::Op::Phi ? function.blocks[user.block].predecessors[index] : user.block);
    }
  }
  while (!pending.empty()) {
    const ir::BlockId next = pending.back();
    pending.pop_back();
    if (next == definition.block || live[next]) continue;
    live[next] = true;
    const std::vector<ir::BlockId>& predecessors = function.blocks[next].predecessors;
    pending.insert(pending.end(), predecessors.begin(), predecessors.end());
  }
  return live[block];
}

}  // namespace clverify::checker::host
