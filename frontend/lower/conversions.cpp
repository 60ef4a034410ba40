#include "frontend/lower/conversions.h"

#include <fmt/core.h>

#include "frontend/lower/cpp_library.h"

namespace clverify::frontend {
namespace {

[[noreturn]] void fail_conversion(const Operand& value, const ir::Type& to, std::string_view reason = "") {
  fail(value.range,
       fmt::format("cannot convert `{}` to `{}`{}", ir::to_string(*value.type), ir::to_string(to), reason));
}

// GCC and OpenCL drivers warn of what C++ forbids.
void complain_of_conversion(Unit& unit, const Operand& value, const ir::Type& to) {
  if (unit.dialect.is_cpp()) fail_conversion(value, to, " without a cast");
  unit.warn(value.range,
            fmt::format("`{}` is converted to `{}` without a cast", ir::to_string(*value.type), ir::to_string(to)));
}

bool is_handle(const ir::Type& type) { return type.kind == ir::TypeKind::Sampler || type.kind == ir::TypeKind::Opaque; }

const ir::Type& innermost_element(const ir::Type& type) {
  return type.kind == ir::TypeKind::Array ? innermost_element(*type.element) : *type.lane_type();
}

// Whether memory of type `from` is now taken for another kind of number.
bool reinterprets(const Unit& unit, const ir::Type& from, const ir::Type& to) {
  const ir::Type& old_element = innermost_element(from);
  const ir::Type& new_element = innermost_element(to);
  if (new_element.kind == ir::TypeKind::Void || &old_element == &new_element) return false;
  // A host gets all its memory as `void *`.
  if (!unit.dialect.is_opencl() && old_element.size == 1) return false;
  return old_element.scalar != new_element.scalar || new_element.is_aggregate();
}

void note_reinterpreted(Unit& unit, const ir::Type& pointee) {
  const ir::Type& element = innermost_element(pointee);
  if (element.is_aggregate()) {
    unit.program.reinterpreted_scalars.set();
  } else {
    unit.program.reinterpreted_scalars.set(static_cast<size_t>(element.scalar));
  }
}

void check_spaces(Unit& unit, const Operand& value, const ir::Type& to) {
  const ir::Space from = value.type->pointee.space;
  const ir::Space space = to.pointee.space;
  if (from == space || from == ir::Space::Generic || is_null_constant(unit, value)) return;
  if (space != ir::Space::Generic) fail_conversion(value, to, ", which is in another address space");
  if (from != ir::Space::Private && unit.dialect.is_opencl() && unit.dialect.cl_version < 200) {
    unit.warn(value.range, fmt::format("converting `{}` to `{}` needs the generic address space of -cl-std=CL2.0",
                                       ir::to_string(*value.type), ir::to_string(to)));
  }
}

Operand convert_pointer(Unit& unit, const Operand& value, const ir::Type* to, bool is_explicit) {
  const ir::Type& from_element = *value.type->element;
  check_spaces(unit, value, *to);
  const bool goes_through_void =
      to->element->kind == ir::TypeKind::Void || (from_element.kind == ir::TypeKind::Void && !unit.dialect.is_cpp());
  const bool differs_in_sign = from_element.scalar == to->element->scalar && is_integer(*from_element.lane_type()) &&
                               from_element.size == to->element->size && !unit.dialect.is_cpp();
  if (!is_explicit && !goes_through_void && !differs_in_sign && !is_compatible(from_element, *to->element)) {
    complain_of_conversion(unit, value, *to);
  }
  Operand result = scalar_value(to, value.id(), value.range);
  result.is_reinterpreted =
      value.is_reinterpreted || (!is_null_constant(unit, value) && reinterprets(unit, from_element, *to->element));
  return result;
}

Operand convert_to_vector(Unit& unit, const Operand& value, const ir::Type* to) {
  Operand result{{to, value.lanes}, value.range};
  if (is_vector(*value.type)) {
    if (value.type->scalar != to->scalar || value.type->count != to->count) {
      fail_conversion(value, *to, unit.dialect.is_opencl() ? "; use a convert_ or as_ function" : "");
    }
    return result;
  }
  if (!is_arithmetic(*value.type)) fail_conversion(value, *to);
  ir::Builder& builder = unit.at(value.range);
  // In a vector, true is -1.
  const bool is_bool = value.type->kind == ir::TypeKind::Bool;
  const ir::ValueId lane = is_bool ? builder.resize(value.id(), ir::Scalar::I32, true) : value.id();
  result.lanes.assign(to->count, builder.convert(lane, is_bool ? *unit.common.integer : *value.type, *to->element));
  return result;
}

Operand convert_value(Unit& unit, const Operand& value, const ir::Type* to, bool is_explicit) {
  const ir::Type& from = *value.type;
  if (&from == to) return value;
  if (to->kind == ir::TypeKind::Void) return void_value(unit, value.range);
  if (is_vector(*to)) return convert_to_vector(unit, value, to);
  if (is_pointer(from) && is_pointer(*to)) return convert_pointer(unit, value, to, is_explicit);
  bool is_allowed = is_arithmetic(from) && is_arithmetic(*to);
  if ((is_integer(from) && is_pointer(*to)) || (is_pointer(from) && is_integer(*to))) {
    const bool is_plain = to->kind == ir::TypeKind::Bool || (is_pointer(*to) && is_null_constant(unit, value));
    if (!is_explicit && !is_plain) complain_of_conversion(unit, value, *to);
    is_allowed = true;
  }
  is_allowed |= is_handle(*to) && (is_integer(from) || is_null_constant(unit, value));
  is_allowed |= is_handle(from) && is_integer(*to);
  is_allowed |= from.kind == to->kind && from.name == to->name &&
                (from.kind == ir::TypeKind::Image || from.kind == ir::TypeKind::Pipe);
  if (!is_allowed) fail_conversion(value, *to);
  return scalar_value(to, unit.at(value.range).convert(value.id(), from, *to), value.range);
}

}  // namespace

bool is_compatible(const ir::Type& a, const ir::Type& b) {
  if (&a == &b) return true;
  if (a.kind != b.kind) return false;
  if (a.kind == ir::TypeKind::Array && a.is_complete && b.is_complete && a.count != b.count) return false;
  if (a.kind == ir::TypeKind::Array || is_pointer(a)) return is_compatible(*a.element, *b.element);
  // Each unit has its own copy of a struct.
  return a.kind == ir::TypeKind::Function || (a.is_aggregate() && !a.name.empty() && a.name == b.name);
}

bool is_null_constant(Unit& unit, const Operand& value) {
  const bool may_be_null =
      is_integer(*value.type) || (is_pointer(*value.type) && value.type->element->kind == ir::TypeKind::Void);
  return may_be_null && !value.is_lvalue && unit.builder().constant_value(value.id()) == 0U;
}

Operand convert(Unit& unit, const Operand& operand, const ir::Type* to) {
  if (std::optional<Operand> converted = convert_library_object(unit, operand, to)) return *converted;
  Operand result = convert_value(unit, value_of(unit, operand), to, false);
  // From here on the pointer is out of sight.
  if (result.is_reinterpreted && is_pointer(*to)) note_reinterpreted(unit, *to->element);
  return result;
}

Operand cast(Unit& unit, const Operand& operand, const ir::Type* to, SourceRange range) {
  if (to->kind == ir::TypeKind::Void) {
    if (operand.qualifiers.is_volatile) value_of(unit, operand);
    return void_value(unit, range);
  }
  if (std::optional<Operand> converted = convert_library_object(unit, operand, to)) return *converted;
  Operand value = value_of(unit, operand);
  if (!value.type->is_aggregate()) value.range = range;
  return convert_value(unit, value, to, true);
}

Operand promote(Unit& unit, const Operand& value) {
  return is_integer(*value.type) && value.type->size < 4 ? convert_value(unit, value, unit.common.integer, true)
                                                         : value;
}

Operand promote_argument(Unit& unit, const Operand& operand) {
  const Operand value = value_of(unit, operand);
  if (value.type->kind == ir::TypeKind::Void) fail(value.range, "an argument cannot be `void`");
  return value.type->kind == ir::TypeKind::Float ? convert(unit, value, unit.types().floating(64))
                                                 : promote(unit, value);
}

const ir::Type* common_type(Unit& unit, const ir::Type* a, const ir::Type* b) {
  const bool a_is_float = a->kind == ir::TypeKind::Float;
  if (a_is_float != (b->kind == ir::TypeKind::Float)) return a_is_float ? a : b;
  if (!a_is_float && a->size < 4) a = unit.common.integer;
  if (!a_is_float && b->size < 4) b = unit.common.integer;
  if (a->size != b->size) return a->size > b->size ? a : b;
  return a->is_signed ? b : a;
}

ir::ValueId truth_of(Unit& unit, const Operand& operand) {
  if (is_library_type(*operand.type)) return convert(unit, operand, unit.common.boolean).id();
  const Operand value = value_of(unit, operand);
  if (value.type->scalar == ir::Scalar::Void || is_vector(*value.type)) {
    fail(value.range, fmt::format("a condition must be a scalar, not `{}`", ir::to_string(*value.type)));
  }
  return unit.at(value.range).is_nonzero(value.id());
}

ir::ValueId as_index(Unit& unit, const Operand& operand) {
  const Operand value = value_of(unit, operand);
  if (!is_integer(*value.type)) {
    fail(value.range, fmt::format("expected an integer here, not `{}`", ir::to_string(*value.type)));
  }
  return unit.at(value.range).resize(value.id(), ir::Scalar::I64, value.type->is_signed);
}

}  // namespace clverify::frontend
