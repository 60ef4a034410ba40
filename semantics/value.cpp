#include "semantics/value.h"

#include <algorithm>
#include <bit>

#include "ir/math.h"

namespace clverify::semantics {
namespace {

using ir::Op;

// x & 0, x * 0 and x | ~0 do not depend on x.
bool decides_alone(ir::Operation operation, Value value) {
  if (value.is_symbolic || value.taint != 0) return false;
  if (operation.op == Op::And || operation.op == Op::Mul) return value.bits == 0;
  return operation.op == Op::Or && value.bits == ir::mask_of(operation.width);
}

TaintId taint_of_result(const Context& context, ir::Operation operation, std::span<const Value> operands) {
  TaintId taint = 0;
  for (const Value& value : operands) {
    if (decides_alone(operation, value)) return 0;
    if (taint == 0 || context.is_unset(value)) taint = value.taint;
  }
  return taint;
}

unsigned width_of_operand(ir::Operation operation, size_t index) {
  const bool is_integer_of_math =
      operation.op == Op::Math && ir::info_of(ir::MathFunction{operation.immediate}).signature[index + 1] == 'i';
  return is_integer_of_math ? 32 : operation.operand_width;
}

}  // namespace

Value Context::value_of(smt::Term term) {
  if (const std::optional<uint64_t> bits = terms.constant_value(term)) return Value::of(*bits);
  Value value = Value::of(static_cast<uint64_t>(term));
  value.is_symbolic = true;
  return value;
}

smt::Term Context::term_of(Value value, unsigned width) {
  return value.is_symbolic ? value.term() : terms.constant(width, value.bits);
}

Value Context::input(std::string name, unsigned width, smt::Range range) {
  range.high = std::min(range.high, ir::mask_of(width));
  return value_of(terms.variable({std::move(name), width, range, true}));
}

Value Context::approximation(std::string name, unsigned width) {
  return value_of(terms.variable({std::move(name), width, {0, ir::mask_of(width)}, false}));
}

Value Context::apply(ir::Operation operation, std::span<const Value> operands) {
  if (operation.op == Op::Select) return select(operation.width, operands[0], operands[1], operands[2]);
  Value result;
  if (std::any_of(operands.begin(), operands.end(), [](Value value) { return value.is_symbolic; })) {
    std::array<smt::Term, 3> arguments{};
    for (size_t i = 0; i < operands.size(); ++i) arguments[i] = term_of(operands[i], width_of_operand(operation, i));
    result = value_of(terms.apply(operation, std::span(arguments).first(operands.size())));
  } else {
    std::array<uint64_t, 3> bits{};
    for (size_t i = 0; i < operands.size(); ++i) bits[i] = operands[i].bits;
    result.bits = ir::evaluate(operation, bits[0], bits[1], bits[2]);
  }
  result.taint = taint_of_result(*this, operation, operands);
  return result;
}

Value Context::binary(Op op, unsigned width, Value a, Value b) {
  return apply({op, static_cast<uint8_t>(ir::is_comparison(op) ? 1 : width), static_cast<uint8_t>(width)},
               std::array{a, b});
}

Value Context::select(unsigned width, Value condition, Value then, Value otherwise) {
  Value result = condition.bits != 0 ? then : otherwise;
  if (condition.is_symbolic && then != otherwise) {
    // A value that is unset on one side only is no sure fault, but it is no sure number either.
    const bool both_unset = is_unset(then) && is_unset(otherwise);
    const auto arm = [&](Value value) {
      return term_of(is_unset(value) && !both_unset ? approximation("unset", width) : value, width);
    };
    const smt::Term first = arm(then);
    result = value_of(terms.select(condition.term(), first, arm(otherwise)));
    result.object = then.object;
    result.taint = both_unset ? then.taint : 0;
  }
  if (condition.taint != 0 && !is_unset(result)) result.taint = condition.taint;
  return result;
}

TaintId Context::add_taint(Taint taint) {
  taints_.push_back(std::move(taint));
  return static_cast<TaintId>(taints_.size());
}

UnknownId Context::add_unknown(Unknown unknown) {
  unknowns_.push_back(std::move(unknown));
  return static_cast<UnknownId>(unknowns_.size() - 1);
}

smt::Term Context::read_unknown(UnknownId id, unsigned bytes, smt::Term offset) {
  Unknown& unknown = unknowns_[id];
  std::optional<smt::Symbol>& symbol = unknown.symbols[std::countr_zero(bytes)];
  if (!symbol) symbol = terms.declare({unknown.name, bytes * 8, {0, ir::mask_of(bytes * 8)}, unknown.is_input});
  // A range that was given for the elements says nothing of bytes that straddle two.
  const smt::Range range = terms.info(*symbol).range;
  if (range.high - range.low != ir::mask_of(bytes * 8) && (terms.possible_ones(offset) & (bytes - 1)) != 0) {
    return approximation(unknown.name, bytes * 8).term();
  }
  return terms.call(*symbol, std::array{offset});
}

Value address_of(Context& context, Value pointer) {
  const Value base = Value::of(address_of_object(pointer.object));
  pointer.object = kNoObject;
  return context.binary(Op::Add, 64, pointer, base);
}

Value pointer_at(Context& context, Value address) {
  ObjectId object = address.object;
  if (object == kNoObject) {
    const smt::Range range =
        address.is_symbolic ? context.terms.range(address.term()) : smt::Range{address.bits, address.bits};
    const bool is_narrow = range.high - range.low < address_of_object(1);
    if (is_narrow && object_near(range.low) == object_near(range.high)) object = object_near(range.low);
  }
  address.object = kNoObject;
  Value pointer = context.binary(Op::Sub, 64, address, Value::of(address_of_object(object)));
  pointer.object = object;
  return pointer;
}

Value atomic_update(Context& context, ir::AtomicOp op, unsigned width, Value old, Value operand, Value expected) {
  const auto combined = [&](Op how) { return context.binary(how, width, old, operand); };
  switch (op) {
    case ir::AtomicOp::Load:
      return old;
    case ir::AtomicOp::Store:
    case ir::AtomicOp::Exchange:
      return operand;
    case ir::AtomicOp::CompareExchange:
      return context.select(width, context.binary(Op::Eq, width, old, expected), operand, old);
    case ir::AtomicOp::Add:
      return combined(Op::Add);
    case ir::AtomicOp::Sub:
      return combined(Op::Sub);
    case ir::AtomicOp::And:
      return combined(Op::And);
    case ir::AtomicOp::Or:
      return combined(Op::Or);
    case ir::AtomicOp::Xor:
      return combined(Op::Xor);
    case ir::AtomicOp::SMin:
      return context.select(width, combined(Op::SLt), old, operand);
    case ir::AtomicOp::SMax:
      return context.select(width, combined(Op::SLt), operand, old);
    case ir::AtomicOp::UMin:
      return context.select(width, combined(Op::ULt), old, operand);
    case ir::AtomicOp::UMax:
      return context.select(width, combined(Op::ULt), operand, old);
  }
  broken_invariant("an atomic operation has no meaning");
}

}  // namespace clverify::semantics
