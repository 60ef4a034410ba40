// The loop's body is run on terms, with its branches merged. Whatever it carries in or does not compute is arbitrary.
// An inner loop is run once, from an arbitrary state, as its last iteration.
#include "checker/protocols/rounds.h"

#include <algorithm>

namespace clverify::checker::protocols {

using smt::Term;

Rounds::Rounds(semantics::Context& context, const Dependence& dependence, const WaitLoop& loop)
    : goes_on(context.terms.truth(true)),
      context_(context),
      terms_(context.terms),
      kernel_(dependence.function),
      flow_(dependence.flow),
      loop_(loop),
      values_(kernel_.instructions.size()),
      reached_(kernel_.blocks.size()) {
  // A retry loop needs one round to learn the value, one to succeed, and one to notice.
  constexpr unsigned kRounds = 3;
  for (unsigned round = 0; round < kRounds; ++round) run_round(round);
}

Term Rounds::arbitrary(ir::ValueId id) { return terms_.variable({"a value", ir::width_of(kernel_[id].type)}); }

Term Rounds::value_of(ir::ValueId id) {
  const ir::Instruction& instruction = kernel_[id];
  if (instruction.op == ir::Op::Constant) return terms_.constant(ir::width_of(instruction.type), instruction.immediate);
  if (values_[id] == Term::None) values_[id] = arbitrary(id);
  return values_[id];
}

Term Rounds::edge(ir::BlockId from, ir::BlockId to) {
  const ir::Block& block = kernel_.blocks[from];
  if (block.successors.size() == 1) return reached_[from];
  const Term condition = value_of(kernel_[block.instructions.back()].operands[0]);
  return terms_.both(reached_[from], block.successors[0] == to ? condition : terms_.negate(condition));
}

Term Rounds::phi(ir::ValueId id) {
  const ir::Instruction& instruction = kernel_[id];
  const std::vector<ir::BlockId>& sources = kernel_.blocks[instruction.block].predecessors;
  Term value = value_of(instruction.operands.back());
  for (size_t i = 0; i + 1 < sources.size(); ++i)
    value = terms_.select(edge(sources[i], instruction.block), value_of(instruction.operands[i]), value);
  return value;
}

Term Rounds::compute(ir::ValueId id, unsigned round) {
  const ir::Instruction& instruction = kernel_[id];
  const unsigned width = ir::width_of(instruction.type);
  std::vector<Term> operands;
  for (const ir::ValueId operand : instruction.operands) operands.push_back(value_of(operand));
  if (instruction.op == ir::Op::PointerAdd) return terms_.add(operands[0], operands[1]);
  if (ir::is_pure(instruction.op)) {
    return terms_.apply({instruction.op, static_cast<uint8_t>(width), static_cast<uint8_t>(terms_.width(operands[0])),
                         static_cast<uint16_t>(instruction.immediate)},
                        operands);
  }
  const Term loaded = arbitrary(id);
  const bool is_atomic = instruction.op == ir::Op::Atomic;
  if (!is_atomic && std::count(loop_.polls.begin(), loop_.polls.end(), id) == 0) return loaded;
  Term updated = loaded;
  if (is_atomic) {
    const auto operand = [&](size_t i) { return context_.value_of(operands[std::min(i, operands.size() - 1)]); };
    updated = context_.term_of(semantics::atomic_update(context_, instruction.as<ir::AtomicOp>(), width,
                                                        context_.value_of(loaded), operand(1), operand(2)),
                               width);
  }
  polls.push_back({&instruction, round, flow_.loop_of[instruction.block] != loop_.loop, reached_[instruction.block],
                   operands[0], loaded, updated});
  return loaded;
}

void Rounds::run_round(unsigned round) {
  const ir::Loop& loop = flow_.loops[loop_.loop];
  std::vector<std::pair<ir::ValueId, Term>> carried;
  for (const ir::ValueId id : kernel_.blocks[loop.header].instructions) {
    if (kernel_[id].op == ir::Op::Phi)
      carried.emplace_back(id, round == 0 ? arbitrary(id) : value_of(kernel_[id].operands.back()));
  }
  for (const auto& [id, value] : carried) values_[id] = value;

  for (const ir::BlockId block : loop.blocks) {
    const ir::Loop& innermost = flow_.loops[flow_.loop_of[block]];
    reached_[block] = block == loop.header ? goes_on : terms_.truth(false);
    for (const ir::BlockId source : kernel_.blocks[block].predecessors) {
      const bool is_back_edge = block == innermost.header && source == innermost.latch;
      if (block != loop.header && !is_back_edge) reached_[block] = terms_.either(reached_[block], edge(source, block));
    }
    for (const ir::ValueId id : kernel_.blocks[block].instructions) {
      const ir::Instruction& instruction = kernel_[id];
      if (instruction.op != ir::Op::Phi) {
        const bool is_steady = instruction.operands.empty();  // the same in every round
        if (instruction.type != ir::Scalar::Void && !is_steady) values_[id] = compute(id, round);
      } else if (block != loop.header) {
        values_[id] = block == innermost.header ? arbitrary(id) : phi(id);
      }
    }
  }
  goes_on = edge(loop.latch, loop.header);
}

}  // namespace clverify::checker::protocols
