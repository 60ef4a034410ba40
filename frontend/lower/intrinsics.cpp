#include "frontend/lower/intrinsics.h"

#include <fmt/core.h>

#include <cmath>

#include "frontend/lower/access.h"
#include "frontend/lower/calls.h"
#include "frontend/lower/conversions.h"
#include "frontend/lower/expressions.h"
#include "frontend/lower/work_item_primitives.h"

namespace clverify::frontend {
namespace {

Operand check_assertion(Unit& unit, const ast::Expr& call) {
  const ir::ValueId holds = truth_of(unit, lower_expression(unit, *call.list[0]));
  unit.at(call.range).check(Kind::Assertion, holds);
  return void_value(unit, call.range);
}

Operand assume(Unit& unit, const ast::Expr& call) {
  const Temporarily ghost(unit.builder().is_ghost, unit.dialect.is_opencl());
  const ir::ValueId holds = truth_of(unit, lower_expression(unit, *call.list[0]));
  unit.at(call.range).emit(ir::Op::Assume, ir::Scalar::Void, {holds}, static_cast<uint64_t>(ir::Assumption::Assume));
  return void_value(unit, call.range);
}

Operand ignore_call(Unit& unit, const ast::Expr& call) { return void_value(unit, call.range); }

Operand prefetch(Unit& unit, const ast::Expr& call) {
  lower_arguments(unit, call.list);
  return void_value(unit, call.range);
}

Operand first_argument(Unit& unit, const ast::Expr& call) {
  return convert(unit, lower_arguments(unit, call.list).front(), unit.common.difference);
}

Operand argument_cursor(Unit& unit, const ast::Expr& expr) {
  Operand cursor = lower_expression(unit, expr);
  if (!cursor.is_lvalue || cursor.type != unit.common.size) fail(expr.range, "expected a `va_list` here");
  return cursor;
}

Operand start_arguments(Unit& unit, const ast::Expr& call) {
  const Operand cursor = argument_cursor(unit, *call.list[0]);
  const ir::ValueId first = unit.at(call.range).emit(ir::Op::VaStart, ir::Scalar::I64, {});
  store(unit, cursor, scalar_value(cursor.type, first, call.range));
  return void_value(unit, call.range);
}

Operand copy_arguments(Unit& unit, const ast::Expr& call) {
  const Operand cursor = argument_cursor(unit, *call.list[0]);
  store(unit, cursor, value_of(unit, argument_cursor(unit, *call.list[1])));
  return void_value(unit, call.range);
}

Operand next_argument(Unit& unit, const ast::Expr& call) {
  const Operand cursor = argument_cursor(unit, *call.list[0]);
  const ir::Type* type = type_of(unit, *call.list[1]).type;
  if (!type->is_complete) fail(call.range, "`va_arg` needs a complete type");
  Operand position = value_of(unit, cursor);
  Operand value{{type, {}}, call.range};
  ir::Builder& builder = unit.at(call.range);
  for (unsigned lane = 0; lane < type->lanes(); ++lane) {
    value.lanes.push_back(
        builder.emit(ir::Op::VaArg, type->is_aggregate() ? ir::Scalar::Pointer : type->scalar, {position.id()}));
    position.lanes[0] = builder.binary(ir::Op::Add, position.id(), builder.constant(ir::Scalar::I64, 1));
  }
  store(unit, cursor, position);
  return value;
}

Operand allocate_on_stack(Unit& unit, const ast::Expr& call) {
  const ir::ValueId bytes = as_index(unit, lower_expression(unit, *call.list[0]));
  const ir::ValueId address = unit.at(call.range).emit(ir::Op::Allocate, ir::Scalar::Pointer, {bytes});
  return scalar_value(unit.common.void_pointer, address, call.range);
}

// `memcpy` or `memset`, which a kernel has under no other name.
template <ir::Op kOp>
Operand write_bytes(Unit& unit, const ast::Expr& call) {
  const Operand target = lower_value(unit, *call.list[0]);
  const Operand source = lower_value(unit, *call.list[1]);
  if (!is_pointer(*target.type) || is_pointer(*source.type) != (kOp == ir::Op::Copy))
    fail(call.range, "these arguments do not fit");
  const ir::ValueId from = kOp == ir::Op::Copy ? source.id() : convert(unit, source, unit.common.character).id();
  const ir::ValueId bytes = as_index(unit, lower_expression(unit, *call.list[2]));
  unit.at(call.range)
      .emit({.op = kOp,
             .space = target.type->pointee.space,
             .flags = {.is_volatile = target.type->pointee.is_volatile},
             .operands = {target.id(), from, bytes}});
  return scalar_value(unit.types().pointer(unit.common.void_type, target.type->pointee), target.id(), call.range);
}

Operand designated_part(Unit& unit, const Operand& whole, const ast::Expr& designator) {
  if (designator.kind == ast::ExprKind::Name) return member_of(unit, whole, *designator.token, designator.range);
  if (designator.kind != ast::ExprKind::Member && designator.kind != ast::ExprKind::Index) {
    fail(designator.range, "expected a member here");
  }
  const Operand outer = designated_part(unit, whole, *designator.a);
  if (designator.kind == ast::ExprKind::Member) return member_of(unit, outer, *designator.token, designator.range);
  return element_of(unit, outer, lower_expression(unit, *designator.b), designator.range);
}

Operand offset_of_member(Unit& unit, const ast::Expr& call) {
  const ir::ValueId null = unit.builder().constant(ir::Scalar::Pointer, 0);
  const Operand part = designated_part(unit, lvalue_at(null, type_of(unit, *call.list[0]), call.range), *call.list[1]);
  return cast(unit, address_of(unit, part, call.range), unit.common.size, call.range);
}

Operand vector_step(Unit& unit, const ast::Expr& call) {
  const unsigned lanes = type_of(unit, *call.list[0]).type->lanes();
  return constant_value(unit, unit.common.integer, lanes == 3 ? 4 : lanes, call.range);
}

Operand reinterpret_bits(Unit& unit, const ast::Expr& call) {
  const Operand value = lower_value(unit, *call.list[0]);
  const ir::Type* type = type_of(unit, *call.list[1]).type;
  if (type->size != value.type->size || !type->is_complete) fail(call.range, "these two types differ in size");
  Operand place = in_memory(unit, value);
  place.type = type;
  place.is_lvalue = place.is_reinterpreted = true;
  return value_of(unit, place);
}

Operand convert_lanes(Unit& unit, const ast::Expr& call) {
  Operand value = lower_value(unit, *call.list[0]);
  const ir::Type* type = type_of(unit, *call.list[1]).type;
  if (!is_vector(*type) || value.type->lanes() != type->count) fail(call.range, "expected two vectors of one length");
  for (ir::ValueId& lane : value.lanes) lane = unit.at(call.range).convert(lane, *value.type->element, *type->element);
  value.type = type;
  return value;
}

Operand compare_types(Unit& unit, const ast::Expr& call) {
  const bool agree = is_compatible(*type_of(unit, *call.list[0]).type, *type_of(unit, *call.list[1]).type);
  return constant_value(unit, unit.common.integer, agree ? 1 : 0, call.range);
}

Operand choose_expression(Unit& unit, const ast::Expr& call) {
  return lower_expression(unit, *call.list[integer_constant(unit, *call.list[0]) != 0 ? 1 : 2]);
}

// GCC may always answer no.
Operand deny(Unit& unit, const ast::Expr& call) { return constant_value(unit, unit.common.integer, 0, call.range); }

template <ir::Op kOp, unsigned kWidth>
Operand count_bits(Unit& unit, const ast::Expr& call) {
  const Operand value = convert(unit, lower_expression(unit, *call.list[0]), unit.types().integer(kWidth, false));
  ir::Builder& builder = unit.at(call.range);
  const ir::ValueId count = builder.emit(kOp, value.type->scalar, {value.id()});
  return scalar_value(unit.common.integer, builder.resize(count, ir::Scalar::I32, false), call.range);
}

template <unsigned kWidth>
Operand swap_bytes(Unit& unit, const ast::Expr& call) {
  Operand value = convert(unit, lower_expression(unit, *call.list[0]), unit.types().integer(kWidth, false));
  ir::Builder& builder = unit.at(call.range);
  const auto number = [&](uint64_t bits) { return builder.constant(value.type->scalar, bits); };
  ir::ValueId swapped = number(0);
  for (unsigned at = 0; at < kWidth; at += 8) {
    const ir::ValueId byte =
        builder.binary(ir::Op::And, builder.binary(ir::Op::LShr, value.id(), number(at)), number(255));
    swapped = builder.binary(ir::Op::Or, swapped, builder.binary(ir::Op::Shl, byte, number(kWidth - 8 - at)));
  }
  return scalar_value(value.type, swapped, call.range);
}

template <unsigned kWidth, bool kIsInfinite>
Operand special_float(Unit& unit, const ast::Expr& call) {
  const ir::Type* type = unit.types().floating(kWidth);
  return scalar_value(type, unit.builder().float_constant(type->scalar, kIsInfinite ? HUGE_VAL : std::nan("")),
                      call.range);
}

struct Intrinsic {
  std::string_view name;
  size_t least_arguments;
  Operand (*lower)(Unit&, const ast::Expr&);
};

constexpr Intrinsic kIntrinsics[] = {
    {"$assert", 1, check_assertion},
    {"$assume", 1, assume},
    {"__clverify_check", 1, check_assertion},
    {"vec_step", 1, vector_step},
    {"__builtin_alloca", 1, allocate_on_stack},
    {"__builtin_assume", 0, ignore_call},
    {"__builtin_astype", 2, reinterpret_bits},
    {"__builtin_bswap16", 1, swap_bytes<16>},
    {"__builtin_bswap32", 1, swap_bytes<32>},
    {"__builtin_bswap64", 1, swap_bytes<64>},
    {"__builtin_choose_expr", 3, choose_expression},
    {"__builtin_clz", 1, count_bits<ir::Op::CountLeadingZeros, 32>},
    {"__builtin_clzl", 1, count_bits<ir::Op::CountLeadingZeros, 64>},
    {"__builtin_clzll", 1, count_bits<ir::Op::CountLeadingZeros, 64>},
    {"__builtin_constant_p", 1, deny},
    {"__builtin_convertvector", 2, convert_lanes},
    {"__builtin_ctz", 1, count_bits<ir::Op::CountTrailingZeros, 32>},
    {"__builtin_ctzl", 1, count_bits<ir::Op::CountTrailingZeros, 64>},
    {"__builtin_ctzll", 1, count_bits<ir::Op::CountTrailingZeros, 64>},
    {"__builtin_expect", 2, first_argument},
    {"__builtin_huge_val", 0, special_float<64, true>},
    {"__builtin_huge_valf", 0, special_float<32, true>},
    {"__builtin_inf", 0, special_float<64, true>},
    {"__builtin_inff", 0, special_float<32, true>},
    {"__builtin_memcpy", 3, write_bytes<ir::Op::Copy>},
    {"__builtin_memset", 3, write_bytes<ir::Op::Fill>},
    {"__builtin_nan", 0, special_float<64, false>},
    {"__builtin_nanf", 0, special_float<32, false>},
    {"__builtin_offsetof", 2, offset_of_member},
    {"__builtin_popcount", 1, count_bits<ir::Op::PopCount, 32>},
    {"__builtin_popcountl", 1, count_bits<ir::Op::PopCount, 64>},
    {"__builtin_popcountll", 1, count_bits<ir::Op::PopCount, 64>},
    {"__builtin_prefetch", 0, prefetch},
    {"__builtin_types_compatible_p", 2, compare_types},
    {"__builtin_unreachable", 0, ignore_call},
    {"__builtin_va_arg", 2, next_argument},
    {"__builtin_va_copy", 2, copy_arguments},
    {"__builtin_va_end", 0, ignore_call},
    {"__builtin_va_start", 1, start_arguments},
};

}  // namespace

std::optional<Operand> lower_intrinsic(Unit& unit, const ast::Expr& call, const Token& name) {
  if (unit.dialect.is_cvl()) {
    if (std::optional<Operand> result = lower_work_item_primitive(unit, call, name)) return result;
  }
  const std::string_view text = name.text();
  if (text[0] != '_' && text[0] != '$' && (text != "vec_step" || !unit.dialect.is_opencl())) return std::nullopt;
  if (unit.defined_functions.contains(name.name)) return std::nullopt;
  for (const Intrinsic& intrinsic : kIntrinsics) {
    if (intrinsic.name != text) continue;
    if (call.list.size() < intrinsic.least_arguments) fail(call.range, fmt::format("`{}` needs more arguments", text));
    return intrinsic.lower(unit, call);
  }
  return std::nullopt;
}

}  // namespace clverify::frontend
