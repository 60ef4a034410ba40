#include "semantics/collectives.h"

namespace clverify::semantics {
namespace {

Value combine_values(Context& context, const ir::Instruction& collective, Value a, Value b) {
  const unsigned width = ir::width_of(collective.type);
  const bool is_float = ir::is_float(collective.type);
  const auto by = [&](ir::Op op) { return context.binary(op, width, a, b); };
  const ir::Op less = is_float ? ir::Op::FLt : collective.flags.is_signed ? ir::Op::SLt : ir::Op::ULt;
  switch (collective.combine) {
    case ir::Combine::Add:
      return by(is_float ? ir::Op::FAdd : ir::Op::Add);
    case ir::Combine::Mul:
      return by(is_float ? ir::Op::FMul : ir::Op::Mul);
    case ir::Combine::Min:
      return context.select(width, by(less), a, b);
    case ir::Combine::Max:
      return context.select(width, by(less), b, a);
    case ir::Combine::And:
      return by(ir::Op::And);
    case ir::Combine::Or:
      return by(ir::Op::Or);
    case ir::Combine::Xor:
      return by(ir::Op::Xor);
  }
  broken_invariant("a collective has no operation");
}

}  // namespace

std::span<const ir::ValueId> uniform_operands(const ir::Instruction& instruction) {
  const std::span<const ir::ValueId> all(instruction.operands.data(), instruction.operands.size());
  if (instruction.op != ir::Op::Collective) return all;
  return instruction.as<ir::CollectiveOp>() == ir::CollectiveOp::Broadcast ? all.subspan(1) : all.first(0);
}

std::span<const ir::ValueId> deciding_operands(const ir::Instruction& instruction) {
  const std::span<const ir::ValueId> all(instruction.operands.data(), instruction.operands.size());
  return instruction.op == ir::Op::Collective ? all.subspan(1) : all;
}

std::vector<Value> collective_results(Context& context, const Group& group, Team team) {
  const auto operand_of = [&](uint64_t participant, size_t index) {
    return operand(group.members[team.begin + participant]->process, index);
  };
  const ir::Instruction& collective = next_instruction(group.members[team.begin]->process);
  const auto op = collective.as<ir::CollectiveOp>();
  std::vector<Value> results;
  for (uint32_t i = 0; i < team.size(); ++i) {
    if (op == ir::CollectiveOp::Broadcast || op == ir::CollectiveOp::Shuffle) {
      const uint64_t source = operand_of(i, 1).bits;
      results.push_back(source < team.size()
                            ? operand_of(source, 0)
                            : context.approximation("a value from no work-item", ir::width_of(collective.type)));
    } else {
      const Value own = operand_of(i, 0);
      results.push_back(i == 0 ? own : combine_values(context, collective, results.back(), own));
    }
  }
  if (op == ir::CollectiveOp::Reduce) results.assign(team.size(), Value(results.back()));
  if (op == ir::CollectiveOp::ScanExclusive) {
    results.pop_back();
    results.insert(results.begin(), Value::of(ir::identity_of(collective)));
  }
  return results;
}

void perform_async_copy(Interpreter& interpreter, Memory& memory, const Process& process, int64_t& fuel) {
  const uint64_t element = next_instruction(process).immediate;
  Value destination = operand(process, 0);
  Value source = operand(process, 1);
  for (uint64_t left = operand(process, 2).bits; left > 0 && fuel > 0; --left) {
    interpreter.copy(memory, process, destination, source, element);
    destination.bits += operand(process, 3).bits * element;
    source.bits += operand(process, 4).bits * element;
    fuel -= static_cast<int64_t>(element);
  }
}

}  // namespace clverify::semantics
