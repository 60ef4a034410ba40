#include "frontend/lower/loose_calls.h"

#include <algorithm>
#include <vector>

namespace clverify::frontend {
namespace {

using ir::Op;
using ir::Scalar;

bool is_returned_in_memory(const ir::Type& result) { return result.is_aggregate() || result.lanes() > 1; }

std::vector<Scalar> scalars_taken_by(const ir::Type& function) {
  std::vector<Scalar> scalars;
  if (is_returned_in_memory(*function.element)) scalars.push_back(Scalar::Pointer);
  for (const ir::Field& parameter : function.fields) {
    const ir::Type& type = *parameter.type;
    scalars.insert(scalars.end(), type.lanes(), type.is_aggregate() ? Scalar::Pointer : type.scalar);
  }
  return scalars;
}

// The instruction that turns `value`, of type `from`, into a `to`.
ir::Instruction adapter(ir::ValueId value, Scalar from, Scalar to) {
  const auto is_integer = [](Scalar scalar) { return scalar >= Scalar::Bool && scalar <= Scalar::I64; };
  Op op = Op::Undefined;
  if (is_integer(from) && is_integer(to)) {
    op = ir::width_of(to) < ir::width_of(from) ? Op::Trunc : from == Scalar::Bool ? Op::ZExt : Op::SExt;
  }
  if (ir::is_float(from) && ir::is_float(to)) op = Op::FConvert;
  if (from == Scalar::Pointer && to == Scalar::I64) op = Op::PointerToInt;
  if (from == Scalar::I64 && to == Scalar::Pointer) op = Op::IntToPointer;
  ir::Instruction instruction{.op = op, .type = to};
  if (op != Op::Undefined) instruction.operands = {value};
  return instruction;
}

ir::ValueId insert_before(ir::Function& function, ir::ValueId position, ir::Instruction instruction) {
  const auto id = static_cast<ir::ValueId>(function.instructions.size());
  instruction.block = function[position].block;
  instruction.range = function[position].range;
  std::vector<ir::ValueId>& list = function.blocks[instruction.block].instructions;
  list.insert(std::find(list.begin(), list.end(), position), id);
  function.instructions.push_back(std::move(instruction));
  return id;
}

void adapt_call(ir::Function& function, ir::ValueId id, const ir::Type& callee) {
  const std::vector<Scalar> wanted = scalars_taken_by(callee);
  auto operands = function[id].operands;
  if (!callee.is_variadic || operands.size() <= wanted.size()) operands.resize(wanted.size() + 1, ir::kNone);
  for (size_t i = 0; i < wanted.size(); ++i) {
    ir::ValueId& argument = operands[i + 1];
    const Scalar given = argument == ir::kNone ? Scalar::Void : function[argument].type;
    if (given != wanted[i]) argument = insert_before(function, id, adapter(argument, given, wanted[i]));
  }
  function.instructions[id].operands = operands;
  if (function[id].op == Op::Spawn) return;

  const Scalar expected = function[id].type;
  const Scalar returned = is_returned_in_memory(*callee.element) ? Scalar::Void : callee.element->scalar;
  if (returned == expected) return;
  function.instructions[id].type = returned;
  if (expected == Scalar::Void) return;
  // The call moves to a new value, so that its users now see the adapter.
  const ir::Instruction replacement = adapter(insert_before(function, id, function[id]), returned, expected);
  function.instructions[id].op = replacement.op;
  function.instructions[id].type = expected;
  function.instructions[id].operands = replacement.operands;
}

}  // namespace

void adapt_loose_calls(const ir::Module& module, ir::Function& function) {
  const auto count = static_cast<ir::ValueId>(function.instructions.size());
  for (ir::ValueId id = 0; id < count; ++id) {
    if (function[id].op != Op::Call && function[id].op != Op::Spawn) continue;
    const ir::Instruction& target = function[function[id].operands[0]];
    if (target.op != Op::FunctionAddress || !module.functions[target.immediate].is_defined()) continue;
    adapt_call(function, id, *module.functions[target.immediate].type);
  }
}

}  // namespace clverify::frontend
