#include "frontend/lower/static_values.h"

#include <map>

namespace clverify::frontend {
namespace {

std::optional<ir::InitialValue> static_value_of(const ir::Function& function, ir::ValueId id) {
  const ir::Instruction& instruction = function[id];
  ir::InitialValue value{.type = instruction.type == ir::Scalar::Bool ? ir::Scalar::I8 : instruction.type};
  switch (instruction.op) {
    case ir::Op::Constant:
      value.bits = instruction.immediate;
      return value;
    case ir::Op::GlobalAddress:
      value.global = static_cast<uint32_t>(instruction.immediate);
      return value;
    case ir::Op::FunctionAddress:
      value.function = static_cast<uint32_t>(instruction.immediate);
      return value;
    case ir::Op::PointerToInt:
    case ir::Op::IntToPointer:
      return static_value_of(function, instruction.operands[0]);
    case ir::Op::PointerAdd: {
      std::optional<ir::InitialValue> base = static_value_of(function, instruction.operands[0]);
      const ir::Instruction& step = function[instruction.operands[1]];
      if (!base || step.op != ir::Op::Constant) return std::nullopt;
      base->bits += step.immediate;
      return base;
    }
    default:
      return std::nullopt;
  }
}

// A string, or another constant aggregate.
bool copy_static_contents(const ir::Global& source, const InitialPart& part, ir::Global& contents) {
  if (!source.is_constant) return false;
  const std::string_view bytes = std::string_view(source.bytes).substr(0, part.value.type->size);
  if (part.offset == 0 && contents.values.empty() && contents.bytes.empty()) {
    contents.bytes = bytes;
    contents.pieces = source.pieces;
  } else {
    for (size_t i = 0; i < bytes.size(); ++i) {
      contents.values.push_back({part.offset + i, ir::Scalar::I8, static_cast<uint8_t>(bytes[i])});
    }
  }
  for (ir::InitialValue value : source.values) {
    if (value.offset >= part.value.type->size) continue;
    value.offset += part.offset;
    contents.values.push_back(value);
  }
  return true;
}

void set_static_bits(std::map<uint64_t, uint8_t>& bytes, const InitialPart& part, uint64_t bits) {
  for (unsigned i = 0; i < part.bit_field->bit_width; ++i) {
    const unsigned position = part.bit_field->bit_offset + i;
    uint8_t& byte = bytes[part.offset + position / 8];
    byte = static_cast<uint8_t>((byte & ~(1U << position % 8)) | (bits >> i & 1) << position % 8);
  }
}

}  // namespace

bool evaluate_statically(Unit& unit, const Initializer& initializer, ir::Global& global) {
  ir::Global contents;
  std::map<uint64_t, uint8_t> bit_field_bytes;
  for (const InitialPart& part : initializer.parts) {
    uint64_t offset = part.offset;
    for (const ir::ValueId lane : part.value.lanes) {
      std::optional<ir::InitialValue> value = static_value_of(unit.builder().function(), lane);
      if (!value) return false;
      value->offset = std::exchange(offset, offset + ir::size_of(value->type));
      if (part.value.type->is_aggregate()) {
        const bool is_whole_global = value->global != ir::kNone && value->bits == 0;
        if (!is_whole_global || !copy_static_contents(unit.module().globals[value->global], part, contents))
          return false;
      } else if (part.bit_field != nullptr) {
        set_static_bits(bit_field_bytes, part, value->bits);
      } else {
        contents.values.push_back(*value);
      }
    }
  }
  for (const auto& [offset, byte] : bit_field_bytes) contents.values.push_back({offset, ir::Scalar::I8, byte});
  global.bytes = std::move(contents.bytes);
  global.values = std::move(contents.values);
  global.pieces = std::move(contents.pieces);
  return true;
}

std::optional<uint64_t> constant_at(Unit& unit, ir::ValueId address, ir::Scalar type) {
  const std::optional<ir::InitialValue> place = static_value_of(unit.builder().function(), address);
  if (!place || place->global == ir::kNone || !unit.module().globals[place->global].is_constant) return std::nullopt;
  const std::vector<ir::InitialValue>& values = unit.module().globals[place->global].values;
  const auto found = std::find_if(values.rbegin(), values.rend(),
                                  [&](const ir::InitialValue& value) { return value.offset == place->bits; });
  if (found == values.rend() || found->type != type || type == ir::Scalar::Pointer) return std::nullopt;
  return found->bits;
}

}  // namespace clverify::frontend
