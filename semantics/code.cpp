#include "semantics/code.h"

#include <algorithm>

#include "ir/escapes.h"
#include "semantics/memory.h"

namespace clverify::semantics {
namespace {

Step step_for(const ir::Function& function, ir::ValueId id) {
  const ir::Instruction& instruction = function[id];
  const auto& operands = instruction.operands;
  Step step{{instruction.op, static_cast<uint8_t>(ir::width_of(instruction.type))}, id, {id, id, id}, &instruction};
  step.operation.immediate = static_cast<uint16_t>(instruction.immediate);
  if (operands.empty()) return step;
  step.operation.operand_width = static_cast<uint8_t>(ir::width_of(function[operands[0]].type));
  for (size_t i = 0; i < step.operands.size(); ++i) step.operands[i] = operands[i < operands.size() ? i : 0];
  return step;
}

Edge edge_for(const ir::Function& function, ir::BlockId from, ir::BlockId to) {
  const ir::Block& target = function.blocks[to];
  const auto index =
      std::find(target.predecessors.begin(), target.predecessors.end(), from) - target.predecessors.begin();
  Edge edge{to, 0, static_cast<uint32_t>(target.instructions.size())};
  for (const ir::ValueId id : target.instructions) {
    if (function[id].op != ir::Op::Phi) break;
    const ir::ValueId source = function[id].operands[index];
    edge.moves_overlap = edge.moves_overlap || (function[source].op == ir::Op::Phi && function[source].block == to);
    edge.moves.push_back({id, source});
  }
  return edge;
}

}  // namespace

Code::Code(Context& context, const ir::Function& function)
    : first_registers(function.instructions.size()),
      breakpoints(function.blocks.size()),
      escapes(function.is_kernel ? std::vector<bool>(function.instructions.size()) : ir::find_escapes(function)) {
  std::vector<uint32_t> positions;
  for (ir::BlockId block = 0; block < function.blocks.size(); ++block) {
    positions.push_back(static_cast<uint32_t>(steps.size()));
    for (const ir::ValueId id : function.blocks[block].instructions) {
      const ir::Instruction& instruction = function[id];
      const ir::Variable* variable = instruction.variable;
      switch (instruction.op) {
        case ir::Op::Constant:
          first_registers[id].bits = instruction.immediate;
          break;
        case ir::Op::FunctionAddress:
          first_registers[id].object = kFirstFunction + static_cast<ObjectId>(instruction.immediate);
          break;
        case ir::Op::Undefined:
          first_registers[id].taint = context.add_taint({Taint::Cause::Unset, variable != nullptr ? variable->name : "",
                                                         variable != nullptr ? variable->declared : instruction.range});
          break;
        case ir::Op::Parameter:
          parameters.resize(std::max<size_t>(parameters.size(), instruction.immediate + 1), ir::kNone);
          parameters[instruction.immediate] = id;
          break;
        case ir::Op::Phi:
          break;
        default:
          steps.push_back(step_for(function, id));
      }
    }
    first_edge.push_back(static_cast<uint32_t>(edges.size()));
    steps.back().operands[1] = first_edge.back();
    steps.back().operands[2] = first_edge.back() + 1;
    for (const ir::BlockId to : function.blocks[block].successors) edges.push_back(edge_for(function, block, to));
  }
  for (Edge& edge : edges) edge.position = positions[edge.target];

  size_t declared = 0;
  for (const ir::Parameter& parameter : function.parameters) declared += parameter.values.size();
  parameters.resize(std::max(parameters.size(), declared), ir::kNone);
}

const Edge& Code::edge(const ir::Function& function, ir::BlockId from, ir::BlockId to) const {
  return edges[first_edge[from] + (function.blocks[from].successors[0] == to ? 0 : 1)];
}

}  // namespace clverify::semantics
