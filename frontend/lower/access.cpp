#include "frontend/lower/access.h"

#include <fmt/core.h>

#include "frontend/lower/conversions.h"
#include "frontend/lower/cpp_library.h"
#include "frontend/lower/operators.h"

namespace clverify::frontend {
namespace {

using Components = boost::container::small_vector<uint8_t, 16>;

// Empty if `name` selects nothing. The halves of three lanes are those of four.
Components components_named(std::string_view name, unsigned count) {
  Components components;
  const unsigned half = (count + 1) / 2;
  if (name == "lo" || name == "hi" || name == "even" || name == "odd") {
    const unsigned first = name == "hi" ? half : name == "odd" ? 1 : 0;
    const unsigned step = name.size() == 2 ? 1 : 2;
    for (unsigned i = 0; i < half; ++i) components.push_back(static_cast<uint8_t>(first + i * step));
    return components;
  }
  const bool is_numbered = name[0] == 's' || name[0] == 'S';
  const std::string_view letters = is_numbered ? "0123456789abcdef" : name[0] >= 'w' ? "xyzw" : "rgba";
  for (const char letter : name.substr(is_numbered ? 1 : 0)) {
    const size_t position = letters.find(is_numbered ? static_cast<char>(letter | 0x20) : letter);
    if (position >= count) return {};
    components.push_back(static_cast<uint8_t>(position));
  }
  const size_t size = components.size();
  return size <= 4 || size == 8 || size == 16 ? components : Components();
}

Operand components_of(Unit& unit, const Operand& vector, const Token& name, SourceRange range) {
  const Components components = components_named(name.text(), vector.type->lanes());
  if (components.empty()) {
    fail(name.range, fmt::format("`{}` has no component `{}`", ir::to_string(*vector.type), name.text()));
  }
  Operand result = vector;
  result.type = unit.types().vector(vector.type->element, static_cast<unsigned>(components.size()));
  result.range = range;
  if (vector.is_lvalue) {
    result.swizzle = components;
    for (uint8_t& lane : result.swizzle) {
      if (lane >= vector.type->lanes()) {
        lane = kMissingLane;
      } else if (!vector.swizzle.empty()) {
        lane = vector.swizzle[lane];
      }
    }
    return result;
  }
  result.lanes.clear();
  for (const uint8_t lane : components) {
    const bool exists = lane < vector.lanes.size();
    result.lanes.push_back(exists ? vector.lanes[lane] : missing_lane(unit, *vector.type, range));
  }
  return result;
}

// `v.hi[i]` is a lane of `v` itself, so that a store reaches it.
Operand lane_of(Unit& unit, const Operand& vector, const Operand& index, SourceRange range) {
  const Operand place = vector.is_lvalue ? vector : in_memory(unit, vector);
  const ir::ValueId position = as_index(unit, index);
  ir::Builder& builder = unit.at(range);
  ir::ValueId lane = position;
  for (size_t i = 0; i < place.swizzle.size(); ++i) {
    if (place.swizzle[i] == kMissingLane) continue;
    const ir::ValueId is_chosen = builder.binary(ir::Op::Eq, position, builder.constant(ir::Scalar::I64, i));
    lane = builder.select(is_chosen, builder.constant(ir::Scalar::I64, place.swizzle[i]), lane);
  }
  Operand pointer = scalar_value(unit.types().pointer(vector.type->element, place.qualifiers), place.id(), range);
  pointer.is_reinterpreted = place.is_reinterpreted;
  Operand element = dereference(unit, advance_pointer(unit, pointer, lane, range), range);
  element.indices = place.indices;
  return element;
}

bool find_member(const ir::Type& record, std::string_view name, std::vector<size_t>& path) {
  for (size_t i = 0; i < record.fields.size(); ++i) {
    const ir::Field& field = record.fields[i];
    path.push_back(i);
    if (field.name == name || (field.name.empty() && find_member(*field.type, name, path))) return true;
    path.pop_back();
  }
  return false;
}

Operand field_of(Unit& unit, const Operand& whole, size_t position) {
  const ir::Type& record = *whole.type;
  const ir::Field& field = record.fields[position];
  Operand part = part_of(unit, whole, field.offset, field.type);
  if (const auto own = unit.program.member_qualifiers.find(&field); own != unit.program.member_qualifiers.end()) {
    part.qualifiers.is_const |= own->second.is_const;
    part.qualifiers.is_volatile |= own->second.is_volatile;
    part.qualifiers.is_atomic |= own->second.is_atomic;
  }
  if (field.bit_width > 0) part.bit_field = &field;
  part.is_reinterpreted |= record.kind == ir::TypeKind::Union;
  // A last member of one element or none stands for as many as were allocated.
  const bool is_open_ended = position + 1 == record.fields.size() && field.type->count <= 1;
  part.is_bounded = field.type->kind == ir::TypeKind::Array && record.kind == ir::TypeKind::Struct && !is_open_ended;
  return part;
}

}  // namespace

Operand dereference(Unit& unit, const Operand& operand, SourceRange range) {
  const Operand pointer = value_of(unit, operand);
  if (!is_pointer(*pointer.type)) {
    fail(range, fmt::format("`{}` is not a pointer or an array", ir::to_string(*pointer.type)));
  }
  Operand place = lvalue_at(pointer.id(), {pointer.type->element, pointer.type->pointee}, range);
  place.is_reinterpreted = pointer.is_reinterpreted;
  return place;
}

Operand element_of(Unit& unit, const Operand& base, const Operand& index, SourceRange range) {
  if (is_library_type(*base.type)) return apply_library_operator(unit, Word::LeftBracket, base, index, range);
  if (is_integer(*base.type) && !is_arithmetic(*index.type)) return element_of(unit, index, base, range);
  if (is_vector(*base.type)) return lane_of(unit, base, index, range);
  const Operand pointer = value_of(unit, base);
  if (!is_pointer(*pointer.type)) return dereference(unit, pointer, range);
  const ir::ValueId position = as_index(unit, index);
  Operand element = dereference(unit, advance_pointer(unit, pointer, position, range), range);
  if (!is_pointer(*base.type)) element.indices = base.indices;
  if (base.is_bounded) {
    element.indices.push_back({position, base.type->count});
    element.is_bounded = element.type->kind == ir::TypeKind::Array;
  }
  return element;
}

Operand member_of(Unit& unit, const Operand& whole, const Token& name, SourceRange range) {
  if (is_vector(*whole.type)) return components_of(unit, whole, name, range);
  if (is_library_type(*whole.type) && !name.is_builtin) refuse_real_cpp(range, fmt::format("`{}`", name.text()));
  Operand part = whole;
  part.range = unit.builder().range = range;
  for (const size_t position : path_to_member(*whole.type, name)) part = field_of(unit, part, position);
  return part;
}

std::vector<size_t> path_to_member(const ir::Type& record, const Token& name) {
  std::vector<size_t> path;
  const bool is_record = record.kind == ir::TypeKind::Struct || record.kind == ir::TypeKind::Union;
  if (is_record && find_member(record, name.text(), path)) return path;
  fail(name.range, fmt::format("`{}` has no member `{}`{}", ir::to_string(record), name.text(),
                               is_pointer(record) ? "; is `->` meant?" : ""));
}

}  // namespace clverify::frontend
