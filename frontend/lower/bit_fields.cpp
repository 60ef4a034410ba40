#include "frontend/lower/bit_fields.h"

#include "ir/evaluate.h"

namespace clverify::frontend {
namespace {

// A negative count shifts right.
ir::ValueId shift_left_by(ir::Builder& builder, ir::ValueId value, int count) {
  const ir::ValueId distance = builder.constant(ir::Scalar::I64, static_cast<uint64_t>(std::abs(count)));
  return builder.binary(count < 0 ? ir::Op::LShr : ir::Op::Shl, value, distance);
}

// `bits` is an I64 whose low bits are the field's.
Operand extend_field(Unit& unit, const ir::Field& field, ir::ValueId bits, SourceRange range) {
  ir::Builder& builder = unit.at(range);
  const ir::ValueId spare = builder.constant(ir::Scalar::I64, 64U - field.bit_width);
  bits = builder.binary(field.type->is_signed ? ir::Op::AShr : ir::Op::LShr, builder.binary(ir::Op::Shl, bits, spare),
                        spare);
  const ir::Type* type =
      field.bit_width > 32 ? field.type : unit.types().integer(32, field.bit_width < 32 || field.type->is_signed);
  return scalar_value(type, builder.resize(bits, type->scalar, false), range);
}

// A compiler may store a bit-field by rewriting its whole run, so two processes must not store to one run at once.
void rewrite_rest_of_run(ir::Builder& builder, const Operand& place, const ir::Type& byte) {
  const ir::Field& field = *place.bit_field;
  for (uint64_t at = field.run_begin; at < field.run_end; ++at) {
    if (at - field.offset < bytes_under(field)) continue;
    const ir::ValueId address = builder.pointer_add_constant(place.id(), static_cast<int64_t>(at - field.offset));
    builder.store(address, builder.load(address, byte, place.qualifiers, {.keeps_neighbours = true}), place.qualifiers);
  }
}

}  // namespace

unsigned bytes_under(const ir::Field& field) { return (field.bit_offset + field.bit_width + 7U) / 8; }

Operand load_bit_field(Unit& unit, const Operand& place) {
  const ir::Field& field = *place.bit_field;
  ir::Builder& builder = unit.at(place.range);
  ir::ValueId bits = builder.constant(ir::Scalar::I64, 0);
  for (int i = 0; i < static_cast<int>(bytes_under(field)); ++i) {
    const ir::ValueId address = builder.pointer_add_constant(place.id(), i);
    const ir::ValueId byte = builder.load(address, *unit.common.character, place.qualifiers).lanes[0];
    const ir::ValueId wide = builder.resize(byte, ir::Scalar::I64, false);
    bits = builder.binary(ir::Op::Or, bits, shift_left_by(builder, wide, 8 * i - field.bit_offset));
  }
  return extend_field(unit, field, bits, place.range);
}

void store_bit_field(Unit& unit, const Operand& place, const Operand& value) {
  const ir::Field& field = *place.bit_field;
  ir::Builder& builder = unit.at(place.range);
  const auto byte_of = [&](ir::ValueId bits, int i) {
    return builder.resize(shift_left_by(builder, bits, field.bit_offset - 8 * i), ir::Scalar::I8, false);
  };
  const ir::ValueId mask = builder.constant(ir::Scalar::I64, ir::mask_of(field.bit_width));
  const ir::ValueId bits = builder.binary(ir::Op::And, builder.resize(value.id(), ir::Scalar::I64, false), mask);
  for (int i = 0; i < static_cast<int>(bytes_under(field)); ++i) {
    const ir::ValueId address = builder.pointer_add_constant(place.id(), i);
    ir::ValueId byte = byte_of(bits, i);
    const ir::ValueId kept = builder.binary(ir::Op::Xor, byte_of(mask, i), builder.constant(ir::Scalar::I8, 0xFF));
    if (builder.constant_value(kept) != 0U) {
      const ir::ValueId old =
          builder.load(address, *unit.common.character, place.qualifiers, {.keeps_neighbours = true}).lanes[0];
      byte = builder.binary(ir::Op::Or, builder.binary(ir::Op::And, old, kept), byte);
    }
    builder.store(address, {unit.common.character, {byte}}, place.qualifiers);
  }
  const bool may_be_shared =
      unit.dialect.is_cvl() || (unit.dialect.is_opencl() && place.qualifiers.space != ir::Space::Private);
  if (may_be_shared) rewrite_rest_of_run(builder, place, *unit.common.character);
}

Operand fit_bit_field(Unit& unit, const ir::Field& field, const Operand& value) {
  return extend_field(unit, field, unit.builder().resize(value.id(), ir::Scalar::I64, false), value.range);
}

bool has_bit_fields(const ir::Type& type) {
  if (type.kind == ir::TypeKind::Array) return has_bit_fields(*type.element);
  return std::any_of(type.fields.begin(), type.fields.end(),
                     [](const ir::Field& field) { return field.bit_width > 0; });
}

}  // namespace clverify::frontend
