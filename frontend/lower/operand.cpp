// Loads and stores. A small aggregate is copied and cleared scalar by scalar, so that it can leave memory altogether.
#include "frontend/lower/operand.h"

#include <fmt/core.h>

#include "frontend/lower/bit_fields.h"
#include "frontend/lower/static_values.h"

namespace clverify::frontend {
namespace {

using ir::Op;
using ir::Scalar;
using ir::TypeKind;

constexpr size_t kMaxSplitScalars = 64;

struct Leaf {
  uint64_t offset;
  const ir::Type* type;
};
using Leaves = boost::container::small_vector<Leaf, 16>;

// False if the type is too large, or has no one way to be split.
bool collect_leaves(Unit& unit, const ir::Type& type, uint64_t offset, Leaves& leaves) {
  if (type.size == 0) return true;
  if (type.kind == TypeKind::Union || leaves.size() + type.count > kMaxSplitScalars) return false;
  if (type.kind == TypeKind::Struct) {
    return std::all_of(type.fields.begin(), type.fields.end(), [&](const ir::Field& field) {
      return field.bit_width == 0 && collect_leaves(unit, *field.type, offset + field.offset, leaves);
    });
  }
  if (type.kind != TypeKind::Array && type.kind != TypeKind::Vector) {
    leaves.push_back({offset, type.kind == TypeKind::Bool ? unit.common.character : &type});
    return true;
  }
  for (uint64_t at = 0; at < type.size; at += type.element->size) {
    if (!collect_leaves(unit, *type.element, offset + at, leaves)) return false;
  }
  return true;
}

ir::Flags flags_of(const Operand& place) {
  return {.is_volatile = place.qualifiers.is_volatile, .is_reinterpreted = place.is_reinterpreted};
}

void check_indices(Unit& unit, const Operand& place) {
  for (const auto& [index, length] : place.indices) {
    ir::Builder& builder = unit.at(place.range);
    builder.check(Kind::OutOfBounds, builder.binary(Op::ULt, index, builder.constant(Scalar::I64, length)), index);
  }
}

void copy_aggregate(Unit& unit, const Operand& target, const Operand& source) {
  ir::Builder& builder = unit.builder();
  Leaves leaves;
  if (!collect_leaves(unit, *target.type, 0, leaves)) {
    ir::Instruction copy{.op = Op::Copy, .space = target.qualifiers.space, .flags = flags_of(target)};
    copy.flags.is_volatile = target.qualifiers.is_volatile || source.qualifiers.is_volatile;
    copy.operands = {target.id(), source.id(), builder.constant(Scalar::I64, target.type->size)};
    // The side that others can see is the one that a report is about.
    copy.range = target.qualifiers.space == ir::Space::Private ? source.range : target.range;
    builder.emit(std::move(copy));
    return;
  }
  const auto copying = [](ir::Flags flags) { return flags.is_copy = true, flags; };
  for (const auto& [offset, type] : leaves) {
    const ir::ValueId from = unit.at(source.range).pointer_add_constant(source.id(), static_cast<int64_t>(offset));
    const ir::Typed value = builder.load(from, *type, source.qualifiers, copying(flags_of(source)));
    const ir::ValueId to = unit.at(target.range).pointer_add_constant(target.id(), static_cast<int64_t>(offset));
    builder.store(to, value, target.qualifiers, copying(flags_of(target)));
  }
}

ir::ValueId lane_address(Unit& unit, const Operand& place, size_t lane) {
  const auto offset = static_cast<int64_t>(place.swizzle[lane] * place.type->lane_type()->size);
  return unit.builder().pointer_add_constant(place.id(), offset);
}

Operand load_lanes(Unit& unit, const Operand& place) {
  ir::Builder& builder = unit.at(place.range);
  Operand value{{place.type, {}}, place.range};
  if (place.qualifiers.is_atomic) {
    value.lanes = {access_atomic(unit, place, ir::AtomicOp::Load, std::nullopt)};
  } else if (place.bit_field != nullptr) {
    return load_bit_field(unit, place);
  } else if (place.swizzle.empty()) {
    value.lanes = builder.load(place.id(), *place.type, place.qualifiers, flags_of(place)).lanes;
  }
  for (size_t lane = 0; lane < place.swizzle.size(); ++lane) {
    if (place.swizzle[lane] == kMissingLane) {
      value.lanes.push_back(missing_lane(unit, *place.type, place.range));
      continue;
    }
    const ir::ValueId address = lane_address(unit, place, lane);
    value.lanes.push_back(builder.load(address, *place.type->lane_type(), place.qualifiers, flags_of(place)).lanes[0]);
  }
  // Compilers let a constant expression read a constant table.
  for (ir::ValueId& lane : value.lanes) {
    if (!unit.body->is_scratch || builder.function()[lane].op != Op::Load) continue;
    const std::optional<uint64_t> bits = constant_at(unit, builder.function()[lane].operands[0], place.type->scalar);
    if (bits) lane = builder.constant(place.type->scalar, *bits);
  }
  return value;
}

}  // namespace

Operand void_value(Unit& unit, SourceRange range) { return {{unit.common.void_type, {}}, range}; }

Operand constant_value(Unit& unit, const ir::Type* type, uint64_t bits, SourceRange range) {
  Operand value{{type, {}}, range};
  value.lanes.assign(type->lanes(), unit.builder().constant(type->scalar, bits));
  return value;
}

Operand undefined_value(Unit& unit, const ir::Type* type, SourceRange range) {
  if (type->kind == TypeKind::Void) return void_value(unit, range);
  if (type->is_aggregate()) return value_of(unit, temporary(unit, type, range));
  Operand value{{type, {}}, range};
  value.lanes.assign(type->lanes(), unit.at(range).emit(Op::Undefined, type->scalar, {}));
  return value;
}

ir::ValueId missing_lane(Unit& unit, const ir::Type& vector, SourceRange range) {
  return unit.at(range).unspecified(unit.builder().constant(vector.scalar, 0));
}

Operand lvalue_at(ir::ValueId address, const QualifiedType& type, SourceRange range) {
  Operand place = scalar_value(type.type, address, range);
  place.is_lvalue = true;
  place.qualifiers = type.qualifiers;
  return place;
}

Operand temporary(Unit& unit, const ir::Type* type, SourceRange range) {
  return lvalue_at(unit.at(range).allocate(*type), {type, unit.private_qualifiers()}, range);
}

Operand in_memory(Unit& unit, const Operand& operand) {
  const bool is_whole = operand.swizzle.size() <= 1 && operand.bit_field == nullptr;
  if (operand.type->is_aggregate() || (operand.is_lvalue && is_whole)) return operand;
  const Operand value = value_of(unit, operand);
  Operand copy = temporary(unit, value.type, operand.range);
  store(unit, copy, value);
  return copy;
}

Operand part_of(Unit& unit, const Operand& whole, uint64_t offset, const ir::Type* type) {
  const ir::ValueId address = unit.builder().pointer_add_constant(whole.id(), static_cast<int64_t>(offset));
  Operand part = lvalue_at(address, {type, whole.qualifiers}, whole.range);
  part.is_reinterpreted = whole.is_reinterpreted;
  part.indices = whole.indices;
  return part;
}

Operand value_of(Unit& unit, Operand operand) {
  const ir::Type& type = *operand.type;
  if (type.kind == TypeKind::Array) {
    Operand pointer = scalar_value(unit.types().pointer(type.element, operand.qualifiers), operand.id(), operand.range);
    pointer.is_reinterpreted = operand.is_reinterpreted;
    return pointer;
  }
  if (!operand.is_lvalue) return operand;
  if (type.kind == TypeKind::Function) return address_of(unit, operand, operand.range);
  if (type.kind == TypeKind::Void) return void_value(unit, operand.range);
  if (operand.known_value) return constant_value(unit, &type, *operand.known_value, operand.range);
  if (!type.is_complete) fail(operand.range, fmt::format("`{}` is an incomplete type", ir::to_string(type)));
  check_indices(unit, operand);
  if (!type.is_aggregate()) return load_lanes(unit, operand);
  if (operand.qualifiers.is_atomic) throw UnsupportedConstruct(operand.range, "an atomic struct");
  operand.is_lvalue = false;
  operand.indices.clear();
  return operand;
}

Operand address_of(Unit& unit, const Operand& operand, SourceRange range) {
  if (!operand.is_lvalue) fail(range, "cannot take the address of a value that is not stored anywhere");
  if (operand.bit_field != nullptr || operand.swizzle.size() > 1) {
    fail(range, "cannot take the address of a bit-field, or of several components of a vector");
  }
  const ir::ValueId address = operand.swizzle.empty() ? operand.id() : lane_address(unit, operand, 0);
  Operand pointer = scalar_value(unit.types().pointer(operand.type, operand.qualifiers), address, range);
  pointer.is_reinterpreted = operand.is_reinterpreted;
  return pointer;
}

void store(Unit& unit, const Operand& target, const Operand& value) {
  check_indices(unit, target);
  ir::Builder& builder = unit.at(target.range);
  if (target.type->is_aggregate()) {
    if (target.qualifiers.is_atomic) throw UnsupportedConstruct(target.range, "an atomic struct");
    copy_aggregate(unit, target, value);
  } else if (target.qualifiers.is_atomic) {
    access_atomic(unit, target, ir::AtomicOp::Store, value.id());
  } else if (target.bit_field != nullptr) {
    store_bit_field(unit, target, value);
  } else if (target.swizzle.empty()) {
    ir::Flags flags = flags_of(target);
    flags.is_signed = target.type->is_signed;
    builder.store(target.id(), value, target.qualifiers, flags);
  }
  for (size_t lane = 0; lane < target.swizzle.size(); ++lane) {
    if (target.swizzle[lane] == kMissingLane) continue;
    const ir::Typed part{target.type->lane_type(), {value.lanes[lane]}};
    builder.store(lane_address(unit, target, lane), part, target.qualifiers, flags_of(target));
  }
}

ir::ValueId access_atomic(Unit& unit, const Operand& target, ir::AtomicOp op, std::optional<ir::ValueId> value) {
  if (target.type->lanes() > 1) throw UnsupportedConstruct(target.range, "an atomic vector");
  ir::Builder& builder = unit.at(target.range);
  const bool is_bool = target.type->kind == TypeKind::Bool;
  const ir::Space space = target.qualifiers.space;
  ir::Instruction atomic{.op = Op::Atomic,
                         .type = is_bool ? Scalar::I8 : target.type->scalar,
                         .space = space,
                         .flags = flags_of(target),
                         .sync = {.order = ir::Order::SequentiallyConsistent,
                                  .fences_local = space != ir::Space::Global,
                                  .fences_global = space != ir::Space::Local},
                         .immediate = static_cast<uint64_t>(op),
                         .operands = {target.id()}};
  atomic.flags.is_signed = target.type->is_signed;
  if (value) atomic.operands.push_back(is_bool ? builder.resize(*value, Scalar::I8, false) : *value);
  const ir::ValueId old = builder.emit(std::move(atomic));
  return is_bool ? builder.is_nonzero(old) : old;
}

void fill_with_zeros(Unit& unit, const Operand& target) {
  ir::Builder& builder = unit.at(target.range);
  Leaves leaves;
  const bool splits = target.type->is_complete && collect_leaves(unit, *target.type, 0, leaves);
  uint64_t covered = 0;
  for (const Leaf& leaf : leaves) covered += leaf.type->size;
  // Hosts compare and hash whole structs, so there the padding is cleared too.
  if (splits && (covered == target.type->size || unit.dialect.is_opencl())) {
    for (const auto& [offset, type] : leaves) {
      const ir::ValueId address = builder.pointer_add_constant(target.id(), static_cast<int64_t>(offset));
      builder.store(address, {type, {builder.constant(type->scalar, 0)}}, target.qualifiers);
    }
    return;
  }
  const ir::ValueId bytes = size_in_bytes(unit, *target.type, target.range);
  builder.emit({.op = Op::Fill,
                .space = target.qualifiers.space,
                .operands = {target.id(), builder.constant(Scalar::I8, 0), bytes}});
}

ir::ValueId size_in_bytes(Unit& unit, const ir::Type& type, SourceRange range) {
  if (type.is_complete || type.kind == TypeKind::Void) return unit.builder().constant(Scalar::I64, type.size);
  const auto found = unit.runtime_sizes.find(&type);
  if (found == unit.runtime_sizes.end()) {
    fail(range, fmt::format("the size of `{}` is not known here", ir::to_string(type)));
  }
  if (found->second.owner == unit.body) return found->second.bytes;
  if (unit.body->is_outlined) throw UnsupportedConstruct(range, "a variable-length array's size inside `$parfor`");
  return unit.builder().emit(Op::Undefined, Scalar::I64, {});
}

}  // namespace clverify::frontend
