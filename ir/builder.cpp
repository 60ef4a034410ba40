#include "ir/builder.h"

#include <utility>

#include "ir/evaluate.h"
#include "ir/fold.h"

namespace clverify::ir {
namespace {

bool ends_in_terminator(const Function& function, BlockId block) {
  const std::vector<ValueId>& instructions = function.blocks[block].instructions;
  return !instructions.empty() && is_terminator(function[instructions.back()].op);
}

Instruction make_instruction(Op op, Scalar type, std::initializer_list<ValueId> operands, uint64_t immediate = 0) {
  Instruction instruction;
  instruction.op = op;
  instruction.type = type;
  instruction.operands = operands;
  instruction.immediate = immediate;
  return instruction;
}

Instruction make_access(Op op, Scalar type, std::initializer_list<ValueId> operands, Qualifiers qualifiers,
                        Flags flags) {
  Instruction access = make_instruction(op, type, operands);
  access.space = qualifiers.space;
  access.flags = flags;
  access.flags.is_volatile = flags.is_volatile || qualifiers.is_volatile;
  return access;
}

Scalar in_memory(Scalar scalar) { return scalar == Scalar::Bool ? Scalar::I8 : scalar; }

}  // namespace

Builder::Builder(Module& module, Function& function) : module_(module), function_(function) { block_ = add_block(); }

std::optional<uint64_t> Builder::constant_value(ValueId value) const { return constant_of(function_, value); }

BlockId Builder::add_block() {
  function_.blocks.emplace_back();
  return static_cast<BlockId>(function_.blocks.size() - 1);
}

bool Builder::is_terminated() const { return ends_in_terminator(function_, block_); }

ValueId Builder::append(Instruction instruction) {
  const bool is_hoisted = instruction.op == Op::Parameter || belongs_in_entry(instruction);
  if (!is_hoisted && is_terminated()) block_ = add_block();
  instruction.block = is_hoisted ? 0 : block_;
  const auto id = static_cast<ValueId>(function_.instructions.size());
  std::vector<ValueId>& list = function_.blocks[instruction.block].instructions;
  list.insert(list.end() - (ends_in_terminator(function_, instruction.block) ? 1 : 0), id);
  function_.instructions.push_back(std::move(instruction));
  return id;
}

ValueId Builder::emit(Instruction instruction) {
  if (instruction.op == Op::Constant) return constant(instruction.type, instruction.immediate);
  const auto make_constant = [this](Scalar type, uint64_t bits) { return constant(type, bits); };
  if (const std::optional<ValueId> folded = fold(function_, instruction, make_constant)) return *folded;
  if (instruction.range.file == nullptr) instruction.range = range;
  if (is_ghost && can_be_ghost(instruction)) instruction.flags.is_ghost = true;
  return append(std::move(instruction));
}

ValueId Builder::emit(Op op, Scalar type, std::initializer_list<ValueId> operands, uint64_t immediate) {
  return emit(make_instruction(op, type, operands, immediate));
}

ValueId Builder::constant(Scalar type, uint64_t bits) {
  bits &= mask_of(width_of(type));
  const auto [entry, is_new] = constants_.try_emplace({type, bits});
  if (is_new) entry->second = append(make_instruction(Op::Constant, type, {}, bits));
  return entry->second;
}

ValueId Builder::float_constant(Scalar type, double value) {
  return constant(type, from_double(value, width_of(type)));
}

ValueId Builder::binary(Op op, ValueId a, ValueId b, bool is_signed) {
  Instruction instruction = make_instruction(op, is_comparison(op) ? Scalar::Bool : type_of(a), {a, b});
  instruction.flags.is_signed = is_signed;
  return emit(std::move(instruction));
}

ValueId Builder::logical_not(ValueId condition) { return binary(Op::Xor, condition, constant(Scalar::Bool, 1)); }

ValueId Builder::select(ValueId condition, ValueId then, ValueId otherwise) {
  return emit(Op::Select, type_of(then), {condition, then, otherwise});
}

ValueId Builder::unspecified(ValueId legal_value) {
  return emit(Op::Unspecified, type_of(legal_value), {constant(Scalar::Bool, 0), legal_value, legal_value});
}

ValueId Builder::resize(ValueId integer, Scalar type, bool is_signed) {
  const bool narrows = width_of(type) < width_of(type_of(integer));
  return emit(narrows ? Op::Trunc : is_signed ? Op::SExt : Op::ZExt, type, {integer});
}

ValueId Builder::is_nonzero(ValueId value) {
  const Scalar type = type_of(value);
  if (type == Scalar::Bool) return value;
  return logical_not(binary(is_float(type) ? Op::FEq : Op::Eq, value, constant(type, 0)));
}

ValueId Builder::convert(ValueId value, const Type& from, const Type& to, std::optional<Rounding> rounding) {
  const auto mode = [&](Rounding usual) { return static_cast<uint64_t>(rounding.value_or(usual)); };
  if (from.scalar == to.scalar) return value;
  if (to.scalar == Scalar::Bool) return is_nonzero(value);
  if (is_float(from.scalar)) {
    if (is_float(to.scalar)) return emit(Op::FConvert, to.scalar, {value}, mode(Rounding::NearestEven));
    return emit(to.is_signed ? Op::FloatToSInt : Op::FloatToUInt, to.scalar, {value}, mode(Rounding::TowardZero));
  }
  if (from.scalar == Scalar::Pointer) value = emit(Op::PointerToInt, Scalar::I64, {value});
  if (to.scalar == Scalar::Pointer) {
    return emit(Op::IntToPointer, Scalar::Pointer, {resize(value, Scalar::I64, from.is_signed)});
  }
  if (!is_float(to.scalar)) return resize(value, to.scalar, from.is_signed);
  if (from.scalar == Scalar::Bool) value = resize(value, Scalar::I32, false);
  return emit(from.is_signed ? Op::SIntToFloat : Op::UIntToFloat, to.scalar, {value}, mode(Rounding::NearestEven));
}

ValueId Builder::allocate(const Type& type, const Variable* variable) {
  Instruction instruction = make_instruction(Op::Allocate, Scalar::Pointer, {constant(Scalar::I64, type.size)});
  if (module_.language == Language::OpenClC) instruction.space = Space::Private;
  instruction.variable = variable;
  instruction.allocated = &type;
  return emit(std::move(instruction));
}

ValueId Builder::pointer_add(ValueId pointer, ValueId bytes) {
  Instruction instruction = make_instruction(Op::PointerAdd, Scalar::Pointer, {pointer, bytes});
  instruction.space = space_of(function_, pointer);
  return emit(std::move(instruction));
}

ValueId Builder::pointer_add_constant(ValueId pointer, int64_t bytes) {
  return bytes == 0 ? pointer : pointer_add(pointer, constant(Scalar::I64, static_cast<uint64_t>(bytes)));
}

Typed Builder::load(ValueId pointer, const Type& type, Qualifiers qualifiers, Flags flags) {
  Typed value{&type, {}};
  const Scalar scalar = in_memory(type.scalar);
  flags.is_signed = type.is_signed;
  for (int64_t lane = 0; lane < type.lanes(); ++lane) {
    const ValueId address = pointer_add_constant(pointer, lane * size_of(scalar));
    const ValueId loaded = emit(make_access(Op::Load, scalar, {address}, qualifiers, flags));
    value.lanes.push_back(type.scalar == Scalar::Bool ? is_nonzero(loaded) : loaded);
  }
  return value;
}

void Builder::store(ValueId pointer, const Typed& value, Qualifiers qualifiers, Flags flags) {
  int64_t offset = 0;
  const auto store_next = [&](ValueId lane) {
    emit(make_access(Op::Store, Scalar::Void, {pointer_add_constant(pointer, offset), lane}, qualifiers, flags));
    offset += size_of(type_of(lane));
  };
  for (const ValueId lane : value.lanes) {
    store_next(type_of(lane) == Scalar::Bool ? resize(lane, Scalar::I8, false) : lane);
  }
  if (value.lanes.size() == 3) {
    flags.is_copy = true;
    store_next(constant(in_memory(type_of(value.lanes[0])), 0));
  }
}

void Builder::check(Kind kind, ValueId condition, std::optional<ValueId> value_at_fault) {
  if (is_ghost || constant_value(condition) == 1U) return;
  Instruction instruction = make_instruction(Op::Check, Scalar::Void, {condition}, static_cast<uint64_t>(kind));
  if (value_at_fault) instruction.operands.push_back(*value_at_fault);
  emit(std::move(instruction));
}

void Builder::terminate(Op op, std::initializer_list<ValueId> operands, std::initializer_list<BlockId> targets) {
  emit(op, Scalar::Void, operands);
  function_.blocks[block_].successors = targets;
  for (const BlockId target : targets) function_.blocks[target].predecessors.push_back(block_);
}

void Builder::jump(BlockId target) { terminate(Op::Jump, {}, {target}); }

void Builder::branch(ValueId condition, BlockId then, BlockId otherwise) {
  if (then == otherwise) {
    jump(then);
  } else {
    terminate(Op::Branch, {condition}, {then, otherwise});
  }
}

void Builder::return_value(std::optional<ValueId> value) {
  if (value) {
    terminate(Op::Return, {*value}, {});
  } else {
    terminate(Op::Return, {}, {});
  }
}

}  // namespace clverify::ir
