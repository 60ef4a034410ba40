#include "frontend/lower/operators.h"

#include <fmt/core.h>

#include "frontend/lower/conversions.h"
#include "frontend/lower/cpp_library.h"
#include "ir/math.h"

namespace clverify::frontend {
namespace {

[[noreturn]] void fail_operands(Word op, const Operand& left, const Operand& right, SourceRange range) {
  fail(range, fmt::format("`{}` does not apply to `{}` and `{}`", spelling_of(op), ir::to_string(*left.type),
                          ir::to_string(*right.type)));
}

bool is_comparison(Word op) { return op >= Word::Less && op <= Word::NotEqual; }

ir::ValueId compare_lanes(ir::Builder& builder, Word op, ir::ValueId a, ir::ValueId b, const ir::Type& type) {
  const bool is_float = ir::is_float(type.scalar);
  if (op == Word::Equal || op == Word::NotEqual) {
    const ir::ValueId equal = builder.binary(is_float ? ir::Op::FEq : ir::Op::Eq, a, b, type.is_signed);
    return op == Word::Equal ? equal : builder.logical_not(equal);
  }
  if (op == Word::Greater || op == Word::GreaterEqual) std::swap(a, b);
  const ir::Op less = is_float ? ir::Op::FLt : type.is_signed ? ir::Op::SLt : ir::Op::ULt;
  const ir::Op at_most = is_float ? ir::Op::FLe : type.is_signed ? ir::Op::SLe : ir::Op::ULe;
  return builder.binary(op == Word::Less || op == Word::Greater ? less : at_most, a, b, type.is_signed);
}

std::optional<ir::Op> operation_for(Word op, const ir::Type& type) {
  using ir::Op;
  const bool is_float = ir::is_float(type.scalar);
  if (op == Word::Plus) return is_float ? Op::FAdd : Op::Add;
  if (op == Word::Minus) return is_float ? Op::FSub : Op::Sub;
  if (op == Word::Star) return is_float ? Op::FMul : Op::Mul;
  if (op == Word::Slash) return is_float ? Op::FDiv : type.is_signed ? Op::SDiv : Op::UDiv;
  if (is_float) return std::nullopt;
  if (op == Word::Percent) return type.is_signed ? Op::SRem : Op::URem;
  if (op == Word::ShiftLeft) return Op::Shl;
  if (op == Word::ShiftRight) return type.is_signed ? Op::AShr : Op::LShr;
  return op == Word::Ampersand ? Op::And : op == Word::Bar ? Op::Or : Op::Xor;
}

// A vector's truth is all bits set, in a signed integer as wide as the operand's lane.
template <class LaneTruth>
Operand truth_of_lanes(Unit& unit, const ir::Type& operand, SourceRange range, LaneTruth truth) {
  if (!is_vector(operand)) return truth_value(unit, truth(0), range);
  const ir::Type* lane = unit.types().integer(ir::width_of(operand.scalar), true);
  Operand result{{unit.types().vector(lane, operand.lanes()), {}}, range};
  for (size_t i = 0; i < operand.count; ++i)
    result.lanes.push_back(unit.builder().resize(truth(i), lane->scalar, true));
  return result;
}

// The count takes the type of what is shifted, which loses only bits that are masked anyway.
std::pair<Operand, Operand> balance_shift(Unit& unit, Word op, const Operand& left, const Operand& right,
                                          SourceRange range) {
  if (!is_integer(*left.type->lane_type()) || !is_integer(*right.type->lane_type()) ||
      (is_vector(*right.type) && right.type->count != left.type->lanes())) {
    fail_operands(op, left, right, range);
  }
  const Operand shifted = promote(unit, left);
  Operand count{{shifted.type, {}}, right.range};
  for (size_t i = 0; i < shifted.lanes.size(); ++i) {
    const ir::ValueId lane = right.lanes[is_vector(*right.type) ? i : 0];
    count.lanes.push_back(unit.at(right.range).resize(lane, shifted.type->scalar, false));
  }
  return {shifted, count};
}

Operand apply_arithmetic(Unit& unit, Word op, const Operand& a, const Operand& b, SourceRange range) {
  const ir::Type& type = *a.type;
  ir::Builder& builder = unit.at(range);
  if (is_comparison(op)) {
    return truth_of_lanes(unit, type, range,
                          [&](size_t i) { return compare_lanes(builder, op, a.lanes[i], b.lanes[i], type); });
  }
  if (op == Word::LogicalAnd || op == Word::LogicalOr) {
    return truth_of_lanes(unit, type, range, [&](size_t i) {
      const ir::ValueId first = builder.is_nonzero(a.lanes[i]);
      return builder.binary(op == Word::LogicalAnd ? ir::Op::And : ir::Op::Or, first, builder.is_nonzero(b.lanes[i]));
    });
  }
  const std::optional<ir::Op> operation = operation_for(op, type);
  if (!operation) fail_operands(op, a, b, range);
  Operand result{{&type, {}}, range};
  for (size_t i = 0; i < a.lanes.size(); ++i) {
    const bool is_new_divisor = i == 0 || b.lanes[i] != b.lanes[i - 1];
    if (*operation >= ir::Op::UDiv && *operation <= ir::Op::SRem && is_new_divisor) {
      builder.check(Kind::DivisionByZero, builder.is_nonzero(b.lanes[i]));
    }
    result.lanes.push_back(builder.binary(*operation, a.lanes[i], b.lanes[i], type.is_signed));
  }
  return result;
}

Operand subtract_pointers(Unit& unit, const Operand& left, const Operand& right, SourceRange range) {
  const ir::ValueId step = size_in_bytes(unit, *left.type->element, range);
  ir::Builder& builder = unit.at(range);
  const ir::ValueId end = builder.emit(ir::Op::PointerToInt, ir::Scalar::I64, {left.id()});
  const ir::ValueId start = builder.emit(ir::Op::PointerToInt, ir::Scalar::I64, {right.id()});
  const ir::ValueId bytes = builder.binary(ir::Op::Sub, end, start, true);
  return scalar_value(unit.common.difference, builder.binary(ir::Op::SDiv, bytes, step, true), range);
}

Operand apply_to_pointer(Unit& unit, Word op, const Operand& left, const Operand& right, SourceRange range) {
  const Operand& pointer = is_pointer(*left.type) ? left : right;
  const Operand& other = is_pointer(*left.type) ? right : left;
  if (is_comparison(op) && (is_pointer(*other.type) || is_integer(*other.type))) {
    const ir::ValueId converted = is_pointer(*other.type) ? other.id() : convert(unit, other, pointer.type).id();
    const bool is_in_order = &pointer == &left;
    const ir::ValueId a = is_in_order ? pointer.id() : converted;
    const ir::ValueId b = is_in_order ? converted : pointer.id();
    return truth_value(unit, compare_lanes(unit.at(range), op, a, b, *pointer.type), range);
  }
  if (op == Word::Minus && is_pointer(*other.type)) return subtract_pointers(unit, left, right, range);
  if (!is_integer(*other.type) || (op != Word::Plus && (op != Word::Minus || &pointer != &left))) {
    fail_operands(op, left, right, range);
  }
  ir::ValueId index = as_index(unit, other);
  ir::Builder& builder = unit.at(range);
  if (op == Word::Minus) index = builder.binary(ir::Op::Sub, builder.constant(ir::Scalar::I64, 0), index, true);
  return advance_pointer(unit, pointer, index, range);
}

// Events and samplers can be compared, and a sampler's flags combined.
Operand as_number(Unit& unit, const Operand& operand) {
  Operand value = value_of(unit, operand);
  if (value.type->kind == ir::TypeKind::Opaque) value.type = unit.common.size;
  if (value.type->kind == ir::TypeKind::Sampler) value.type = unit.common.integer;
  return value;
}

}  // namespace

const ir::Type* balanced_type(Unit& unit, const ir::Type* a, const ir::Type* b) {
  if (!is_arithmetic(*a->lane_type()) || !is_arithmetic(*b->lane_type())) return nullptr;
  if (!is_vector(*a) && !is_vector(*b)) return common_type(unit, a, b);
  if (!is_vector(*a)) std::swap(a, b);
  if (!is_vector(*b)) return ir::is_float(b->scalar) && !ir::is_float(a->scalar) ? nullptr : a;
  if (a->scalar != b->scalar || a->count != b->count) return nullptr;
  return a->is_signed ? b : a;
}

Operand apply_binary(Unit& unit, Word op, const Operand& left, const Operand& right, SourceRange range) {
  if (is_library_type(*left.type) || is_library_type(*right.type)) {
    return apply_library_operator(unit, op, left, right, range);
  }
  const Operand a = as_number(unit, left);
  const Operand b = as_number(unit, right);
  if (is_pointer(*a.type) || is_pointer(*b.type)) return apply_to_pointer(unit, op, a, b, range);
  if (op == Word::ShiftLeft || op == Word::ShiftRight) {
    const auto [shifted, count] = balance_shift(unit, op, a, b, range);
    return apply_arithmetic(unit, op, shifted, count, range);
  }
  const ir::Type* type = balanced_type(unit, a.type, b.type);
  if (type == nullptr) fail_operands(op, a, b, range);
  if (a.type == type && b.type == type) return apply_arithmetic(unit, op, a, b, range);
  const Operand first = convert(unit, promote(unit, a), type);
  return apply_arithmetic(unit, op, first, convert(unit, promote(unit, b), type), range);
}

Operand apply_unary(Unit& unit, Word op, const Operand& operand, SourceRange range) {
  if (op == Word::Not && !is_vector(*operand.type)) {
    const ir::ValueId truth = truth_of(unit, operand);
    return truth_value(unit, unit.at(range).logical_not(truth), range);
  }
  const Operand value = promote(unit, value_of(unit, operand));
  const ir::Type& type = *value.type;
  if (!(op == Word::Tilde ? is_integer(*type.lane_type()) : is_arithmetic(*type.lane_type()))) {
    fail(range, fmt::format("`{}` does not apply to `{}`", spelling_of(op), ir::to_string(type)));
  }
  if (op == Word::Plus) return {value, range};
  if (op == Word::Not) return apply_arithmetic(unit, Word::Equal, value, constant_value(unit, &type, 0, range), range);
  if (op == Word::Tilde) {
    return apply_arithmetic(unit, Word::Caret, value, constant_value(unit, &type, UINT64_MAX, range), range);
  }
  if (!ir::is_float(type.scalar)) {
    return apply_arithmetic(unit, Word::Minus, constant_value(unit, &type, 0, range), value, range);
  }
  const auto negation = static_cast<uint64_t>(ir::math_function_named("fneg").value());
  Operand result{{&type, {}}, range};
  for (const ir::ValueId lane : value.lanes) {
    result.lanes.push_back(unit.at(range).emit(ir::Op::Math, type.scalar, {lane}, negation));
  }
  return result;
}

Operand truth_value(Unit& unit, ir::ValueId condition, SourceRange range) {
  if (unit.dialect.is_cpp()) return scalar_value(unit.common.boolean, condition, range);
  return scalar_value(unit.common.integer, unit.at(range).resize(condition, ir::Scalar::I32, false), range);
}

Operand select_lanes(Unit& unit, const Operand& condition, const Operand& then, const Operand& otherwise,
                     SourceRange range) {
  const ir::Type* type = then.type == otherwise.type ? then.type : balanced_type(unit, then.type, otherwise.type);
  if (type != nullptr && is_arithmetic(*type)) type = unit.types().vector(type, condition.type->lanes());
  if (type == nullptr || type->lanes() != condition.type->count || !is_integer(*condition.type->element)) {
    fail(range, fmt::format("`{}` cannot choose between `{}` and `{}`", ir::to_string(*condition.type),
                            ir::to_string(*then.type), ir::to_string(*otherwise.type)));
  }
  const Operand a = convert(unit, then, type);
  const Operand b = convert(unit, otherwise, type);
  ir::Builder& builder = unit.at(range);
  const ir::ValueId zero = builder.constant(condition.type->scalar, 0);
  Operand result{{type, {}}, range};
  for (size_t i = 0; i < type->count; ++i) {
    const ir::ValueId lane = condition.lanes[i];
    const ir::ValueId chosen =
        unit.dialect.is_opencl() ? builder.binary(ir::Op::SLt, lane, zero, true) : builder.is_nonzero(lane);
    result.lanes.push_back(builder.select(chosen, a.lanes[i], b.lanes[i]));
  }
  return result;
}

Operand advance_pointer(Unit& unit, const Operand& pointer, ir::ValueId index, SourceRange range) {
  const ir::ValueId step = size_in_bytes(unit, *pointer.type->element, range);
  ir::Builder& builder = unit.at(range);
  const ir::ValueId bytes = builder.binary(ir::Op::Mul, index, step, true);
  Operand result = scalar_value(pointer.type, builder.pointer_add(pointer.id(), bytes), range);
  result.is_reinterpreted = pointer.is_reinterpreted;
  return result;
}

}  // namespace clverify::frontend
